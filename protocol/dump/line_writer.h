/* Writes JSON Lines in gzip. A gzip member ends every few records, so that a reader can check each
   stretch before it believes it. */
#pragma once

#include "protocol/bytecode/descriptor.h"
#include "protocol/dump/compressor.h"

typedef struct LineWriter {
    Compressor *compressor;
    int error; /* the first errno that is known so far */
    Buffer pending;
} LineWriter;

void line_writer_open(LineWriter *writer, int file);
/* Ends the member. Only whole lines may be pending. */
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
/* The same for a packed record, which should be all that is pending. */
void put_dense_end(LineWriter *writer);
