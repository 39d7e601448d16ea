#include "protocol/dump/stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "protocol/dump/base64.h"
#include "protocol/dump/format.h"
#include "protocol/json/decimal.h"
#include "protocol/json/json.h"

enum {
    GZIP_WINDOW = 16 + MAX_WBITS,
    MEMBER_SIZE = 64 * 1024,
    READ_SIZE = 64 * 1024,
    /* A file that was compressed afresh is one member, too large to hold until its checksum. */
    LARGEST_UNCHECKED = 4 << 20,
    /* Zeroes, at the level that the writer uses, shrink about 230 times. */
    LARGEST_EXPANSION = 400,
    EXPANSION_ALLOWANCE = 256 << 20,
};

void line_writer_open(LineWriter *writer, int file) {
    *writer = (LineWriter){.file = file};
    if (deflateInit2(&writer->zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        writer->error = ENOMEM;
    }
}

static int write_fully(int file, const char *bytes, size_t length) {
    while (length) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file, bytes, length));
        if (written < 0) {
            return errno;
        }
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

void line_writer_flush(LineWriter *writer) {
    z_stream *zlib = &writer->zlib;
    if (!writer->error && writer->pending.length) {
        deflateReset(zlib);
        buffer_truncate(&writer->compressed, 0);
        zlib->next_in = (Bytef *)writer->pending.bytes;
        zlib->avail_in = (uInt)writer->pending.length;
        zlib->avail_out = (uInt)deflateBound(zlib, zlib->avail_in);
        zlib->next_out = (Bytef *)buffer_extend(&writer->compressed, zlib->avail_out);
        int status = deflate(zlib, Z_FINISH);
        INVARIANT(status == Z_STREAM_END);
        writer->error = write_fully(writer->file, writer->compressed.bytes, zlib->total_out);
    }
    buffer_truncate(&writer->pending, 0);
}

int line_writer_close(LineWriter *writer) {
    line_writer_flush(writer);
    deflateEnd(&writer->zlib);
    buffer_free(&writer->pending);
    buffer_free(&writer->compressed);
    return writer->error;
}

static void put_key(Buffer *line, const char *key) {
    char last = line->length ? line->bytes[line->length - 1] : '[';
    if (last != '[' && last != '{') {
        buffer_append_byte(line, ',');
    }
    if (key) {
        buffer_append_byte(line, '"');
        buffer_append_text(line, key);
        buffer_append(line, "\":", 2);
    }
}

void put_record(Buffer *line, const char *kind) {
    buffer_append_byte(line, '{');
    put_text(line, "record", kind);
}

void put_open(Buffer *line, const char *key, char bracket) {
    put_key(line, key);
    buffer_append_byte(line, bracket);
}

void put_close(Buffer *line, char bracket) {
    buffer_append_byte(line, bracket);
}

void put_number(Buffer *line, const char *key, int64_t number) {
    put_key(line, key);
    decimal_append_integer(line, number);
}

void put_value(Buffer *line, const char *key, Type type, uint64_t bits) {
    if (type == TYPE_REFERENCE || type == TYPE_CHAR) {
        put_number(line, key, (int64_t)bits);
    } else if (type != TYPE_VOID) {
        put_key(line, key);
        json_append_primitive(line, type, bits);
    }
}

void put_text(Buffer *line, const char *key, const char *text) {
    if (text) {
        put_utf8(line, key, text, strlen(text));
    } else if (!key) {
        put_key(line, NULL);
        buffer_append_text(line, "null");
    }
}

void put_utf8(Buffer *line, const char *key, const char *bytes, size_t length) {
    put_key(line, key);
    json_append_utf8(line, length ? bytes : "", length);
}

void put_base64(Buffer *line, const char *key, const void *bytes, size_t length) {
    put_open(line, key, '"');
    base64_encode(line, bytes, length);
    put_close(line, '"');
}

void put_end(LineWriter *writer) {
    buffer_append(&writer->pending, "}\n", 2);
    if (writer->pending.length >= MEMBER_SIZE) {
        line_writer_flush(writer);
    }
}

typedef struct LineReader {
    LineVisitor *visit;
    void *context;
    z_stream zlib;
    Buffer text;     /* inflated, and not yet visited */
    size_t searched; /* this much of it has no line end */
    bool trusted_unchecked;
    uint64_t read, inflated;
} LineReader;

static const char *visit_whole_lines(LineReader *reader) {
    Buffer *text = &reader->text;
    size_t start = 0;
    for (char *end;
         reader->searched < text->length &&
         (end = memchr(text->bytes + reader->searched, '\n', text->length - reader->searched));) {
        const char *problem = reader->visit(reader->context, text->bytes + start,
                                            (size_t)(end - text->bytes) - start);
        if (problem) {
            return problem;
        }
        start = reader->searched = (size_t)(end - text->bytes) + 1;
    }
    if (start) {
        memmove(text->bytes, text->bytes + start, text->length - start);
        buffer_truncate(text, text->length - start);
    }
    reader->searched = text->length;
    return text->length > DUMP_LONGEST_LINE ? "a record is longer than 16 MiB" : NULL;
}

static const char *inflate_input(LineReader *reader) {
    z_stream *zlib = &reader->zlib;
    const char *problem = NULL;
    do {
        zlib->avail_out = READ_SIZE;
        zlib->next_out = (Bytef *)buffer_extend(&reader->text, READ_SIZE);
        int status = inflate(zlib, Z_NO_FLUSH);
        buffer_truncate(&reader->text, reader->text.length - zlib->avail_out);
        reader->inflated += READ_SIZE - zlib->avail_out;
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
            return reader->trusted_unchecked
                       ? "its compressed data is damaged, perhaps also in the part that was read"
                       : "its compressed data is damaged";
        }
        if (reader->inflated > EXPANSION_ALLOWANCE + reader->read * LARGEST_EXPANSION) {
            return "it expands more than any dump does";
        }
        if (status == Z_STREAM_END || reader->text.length > LARGEST_UNCHECKED) {
            reader->trusted_unchecked = status != Z_STREAM_END;
            problem = visit_whole_lines(reader);
        }
        if (status == Z_STREAM_END) {
            inflateReset(zlib);
        }
    } while (!problem && (zlib->avail_in || !zlib->avail_out));
    return problem;
}

const char *read_lines(int file, LineVisitor *visit, void *context) {
    LineReader reader = {visit, .context = context};
    if (inflateInit2(&reader.zlib, GZIP_WINDOW) != Z_OK) {
        return strerror(ENOMEM);
    }
    AUTO_FREE Bytef *input = allocate_zeroed(READ_SIZE);
    const char *problem = NULL;
    for (ssize_t count; !problem && (count = TEMP_FAILURE_RETRY(read(file, input, READ_SIZE)));) {
        reader.zlib.next_in = input;
        reader.zlib.avail_in = (uInt)count;
        reader.read += (uint64_t)count;
        problem = count < 0 ? strerror(errno) : inflate_input(&reader);
    }
    /* What precedes a cut is as it was written, though its checksum is lost. */
    if (!problem && reader.zlib.total_in) {
        problem = visit_whole_lines(&reader);
        problem = problem ? problem : "it is cut short";
    }
    inflateEnd(&reader.zlib);
    buffer_free(&reader.text);
    return problem;
}
