/* JSON Lines in gzip, one way or the other. The writer ends a gzip member every few records, so
   that the reader can check each stretch before it believes it. */
#pragma once

#include <zlib.h>

#include "protocol/bytecode/descriptor.h"

typedef struct LineWriter {
    int file;
    int error; /* the first errno */
    Buffer pending;
    Buffer compressed;
    z_stream zlib;
} LineWriter;

void line_writer_open(LineWriter *writer, int file);
/* Compresses and writes the whole lines given so far. */
void line_writer_flush(LineWriter *writer);
/* Returns 0, or the first errno. Leaves the file open. */
int line_writer_close(LineWriter *writer);

/* These append to a line of JSON, and supply its commas. A key is NULL within an array. */
void put_record(Buffer *line, const char *kind);
void put_open(Buffer *line, const char *key, char bracket);
void put_close(Buffer *line, char bracket);
void put_number(Buffer *line, const char *key, int64_t number);
/* A Java value of that type. A reference is its id. A char is a number, because jq refuses a lone
 surrogate. */
void put_value(Buffer *line, const char *key, Type type, uint64_t bits);
/* NULL text is null in an array, and leaves out a key. */
void put_text(Buffer *line, const char *key, const char *text);
void put_utf8(Buffer *line, const char *key, const char *bytes, size_t length);
void put_base64(Buffer *line, const char *key, const void *bytes, size_t length);
/* Closes the record that `writer->pending` ends with. */
void put_end(LineWriter *writer);

/* Returns NULL to go on, or what is wrong with the line. */
typedef const char *LineVisitor(void *context, const char *line, size_t length);

/* Returns NULL if the whole file was read, and otherwise why it stopped. */
const char *read_lines(int file, LineVisitor *visit, void *context);
