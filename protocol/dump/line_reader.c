#include "protocol/dump/line_reader.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "protocol/dump/compressor.h"
#include "protocol/dump/format.h"

enum {
    READ_SIZE = 64 * 1024,
    /* A file that was compressed afresh is one member, too large to hold until its checksum. */
    LARGEST_UNCHECKED = 4 << 20,
    /* Zeroes, at the level that the writer uses, shrink about 230 times. Packed records shrink at
       most 8 times, and unpack into at most 32 times their text. */
    LARGEST_EXPANSION = 400,
    FIRST_ALLOWANCE = 256 << 20,
};

static const char expands_too_much[] = "it expands more than any dump does";

typedef struct LineReader {
    LineVisitor *visit;
    void *context;
    z_stream zlib;
    Buffer text;     /* inflated, and not yet visited */
    size_t searched; /* this much of it has no line end */
    bool trusted_unchecked;
    int64_t allowance; /* how many more bytes what was read may expand into */
} LineReader;

static const char *visit_whole_lines(LineReader *reader) {
    Buffer *text = &reader->text;
    size_t start = 0;
    for (char *end;
         reader->searched < text->length &&
         (end = memchr(text->bytes + reader->searched, '\n', text->length - reader->searched));) {
        const char *problem =
            reader->visit(reader->context, text->bytes + start, (size_t)(end - text->bytes) - start,
                          &reader->allowance);
        if (problem) {
            return reader->allowance < 0 ? expands_too_much : problem;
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
        reader->allowance -= READ_SIZE - zlib->avail_out;
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
            return reader->trusted_unchecked
                       ? "its compressed data is damaged, perhaps also in the part that was read"
                       : "its compressed data is damaged";
        }
        if (reader->allowance < 0) {
            return expands_too_much;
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
    LineReader reader = {visit, .context = context, .allowance = FIRST_ALLOWANCE};
    if (inflateInit2(&reader.zlib, GZIP_WINDOW_BITS) != Z_OK) {
        return strerror(ENOMEM);
    }
    AUTO_FREE Bytef *input = allocate_zeroed(READ_SIZE);
    const char *problem = NULL;
    for (ssize_t count; !problem && (count = TEMP_FAILURE_RETRY(read(file, input, READ_SIZE)));) {
        reader.zlib.next_in = input;
        reader.zlib.avail_in = (uInt)count;
        reader.allowance += count * LARGEST_EXPANSION;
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
