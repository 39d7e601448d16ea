#include "protocol/dump/line_writer.h"

#include <inttypes.h>
#include <string.h>

#include "protocol/dump/base64.h"
#include "protocol/dump/spelling.h"
#include "protocol/json/decimal.h"
#include "protocol/json/json.h"

enum { MEMBER_SIZE = 64 * 1024 };

void line_writer_open(LineWriter *writer, int file) {
    *writer = (LineWriter){.compressor = compressor_open(file)};
}

static void end_member(LineWriter *writer, bool is_dense) {
    if (writer->pending.length) {
        int error = compressor_add(writer->compressor, &writer->pending, is_dense);
        writer->error = writer->error ? writer->error : error;
    }
}

void line_writer_flush(LineWriter *writer) {
    end_member(writer, false);
}

int line_writer_close(LineWriter *writer) {
    line_writer_flush(writer);
    buffer_free(&writer->pending);
    int error = compressor_close(writer->compressor);
    return writer->error ? writer->error : error;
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
    } else if (is_other_nan(type, bits)) {
        put_key(line, key);
        buffer_format(line, "\"" NAN_PREFIX "%" PRIx64 "\"", bits);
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
    if (spelling_may_change(bytes, length)) {
        AUTO_BUFFER Buffer spelt = {0};
        spelling_encode(&spelt, bytes, length);
        json_append_utf8(line, spelt.bytes, spelt.length);
    } else {
        json_append_utf8(line, length ? bytes : "", length);
    }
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

void put_dense_end(LineWriter *writer) {
    buffer_append(&writer->pending, "}\n", 2);
    end_member(writer, true);
}
