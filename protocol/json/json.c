#include "protocol/json/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/json/decimal.h"
#include "protocol/support/unicode.h"

typedef union Bits {
    uint64_t raw;
    uint32_t low;
    float as_float;
    double as_double;
} Bits;

static bool is_high_surrogate(long unit) {
    return unit >= 0xd800 && unit < 0xdc00;
}

static bool is_low_surrogate(long unit) {
    return unit >= 0xdc00 && unit < 0xe000;
}

/* C1 controls are escaped as well, because JSON is often shown on a terminal. */
static bool needs_escape(uint16_t unit) {
    return unit < 0x20 || (unit >= 0x7f && unit < 0xa0) || is_high_surrogate(unit) ||
           is_low_surrogate(unit);
}

/* Appends the character that starts the units, and returns how many of them it takes. */
static size_t append_character(Buffer *out, const uint16_t *units, size_t count) {
    size_t taken = count > 1 && is_high_surrogate(units[0]) && is_low_surrogate(units[1]) ? 2 : 1;
    if (taken == 1 && needs_escape(units[0])) {
        buffer_format(out, "\\u%04x", units[0]);
    } else {
        utf8_encode(out, units, taken, UTF8_STANDARD);
    }
    return taken;
}

void json_append_units(Buffer *out, const uint16_t *units, size_t count) {
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < count;) {
        if (units[i] == '"' || units[i] == '\\') {
            buffer_append_byte(out, '\\');
        }
        i += append_character(out, units + i, count - i);
    }
    buffer_append_byte(out, '"');
}

/* Eight bytes at a time: a dump holds megabytes of names. A byte below the one that is subtracted
   borrows, which sets its top bit. */
static bool is_plain_word(uint64_t word) {
    const uint64_t each = 0x0101010101010101;
    uint64_t flags = word | (word + each) | (word - ' ' * each) | ((word ^ '"' * each) - each) |
                     ((word ^ '\\' * each) - each);
    return !(flags & 0x80 * each);
}

static bool is_plain_ascii(const char *bytes, size_t length) {
    uint64_t word;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        if (!is_plain_word(word)) {
            return false;
        }
    }
    for (word = 0x2020202020202020; length; length--) {
        word = word << 8 | (uint8_t)*bytes++;
    }
    return is_plain_word(word);
}

void json_append_utf8(Buffer *out, const char *bytes, size_t length) {
    if (is_plain_ascii(bytes, length)) {
        char *quoted = buffer_extend(out, length + 2);
        quoted[0] = quoted[length + 1] = '"';
        memcpy(quoted + 1, bytes, length);
        return;
    }
    AUTO_FREE uint16_t *units = reallocate(NULL, length * sizeof *units);
    json_append_units(out, units, utf8_decode(bytes, length, units));
}

static void append_number(Buffer *out, Type type, Bits bits) {
    if (type == TYPE_FLOAT) {
        decimal_append_float(out, bits.as_float);
    } else if (type == TYPE_DOUBLE) {
        decimal_append_double(out, bits.as_double);
    } else {
        decimal_append_integer(out, type == TYPE_LONG ? (int64_t)bits.raw : (int32_t)bits.low);
    }
}

void json_append_primitive(Buffer *out, Type type, uint64_t bits) {
    Bits value = {bits};
    if (type == TYPE_BOOLEAN) {
        buffer_append_text(out, bits ? "true" : "false");
    } else if (type == TYPE_CHAR) {
        json_append_units(out, &(uint16_t){(uint16_t)bits}, 1);
    } else if (type == TYPE_LONG || (type == TYPE_FLOAT && !isfinite(value.as_float)) ||
               (type == TYPE_DOUBLE && !isfinite(value.as_double))) {
        buffer_append_byte(out, '"');
        append_number(out, type, value);
        buffer_append_byte(out, '"');
    } else {
        append_number(out, type, value);
    }
}

cJSON *json_primitive(Type type, uint64_t bits) {
    AUTO_BUFFER Buffer encoded = {0};
    json_append_primitive(&encoded, type, bits);
    bool would_round = type_is_floating(type) && encoded.bytes[0] != '"';
    return would_round ? cJSON_CreateRaw(encoded.bytes) : json_parse(encoded.bytes, encoded.length);
}

cJSON *json_units(const uint16_t *units, size_t count) {
    AUTO_BUFFER Buffer encoded = {0};
    utf8_encode(&encoded, units, count, UTF8_MODIFIED);
    return cJSON_CreateString(buffer_text(&encoded));
}

cJSON *json_utf8(const char *bytes, size_t length) {
    AUTO_FREE uint16_t *units = reallocate(NULL, (length + 1) * sizeof *units);
    return json_units(units, utf8_decode(bytes, length, units));
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x7f) {
        text++;
    }
    return !*text;
}

void json_append_tree(Buffer *out, const cJSON *tree) {
    AUTO_FREE char *printed = cJSON_PrintUnformatted(tree);
    INVARIANT(printed);
    size_t length = strlen(printed);
    if (is_ascii(printed)) {
        buffer_append(out, printed, length);
        return;
    }
    AUTO_FREE uint16_t *units = reallocate(NULL, length * sizeof *units);
    size_t count = utf8_decode(printed, length, units);
    for (size_t i = 0; i < count;) {
        i += append_character(out, units + i, count - i);
    }
}

/* The unit of the \u escape that starts here, or -1. */
static long escaped_unit(const char *text, size_t length) {
    if (length < 6 || text[0] != '\\' || text[1] != 'u') {
        return -1;
    }
    char digits[5] = {text[2], text[3], text[4], text[5], 0};
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

cJSON *json_parse(const char *text, size_t length) {
    if (!memchr(text, '\\', length)) {
        return cJSON_ParseWithLength(text, length);
    }
    /* cJSON copies a string's bytes unread, so the escapes that it fails on go in as bytes. */
    AUTO_BUFFER Buffer rewritten = {0};
    for (size_t i = 0; i < length;) {
        long unit = escaped_unit(text + i, length - i);
        if (unit == 0 || is_high_surrogate(unit) || is_low_surrogate(unit)) {
            utf8_encode(&rewritten, &(uint16_t){(uint16_t)unit}, 1, UTF8_MODIFIED);
            i += 6;
        } else {
            size_t step = text[i] == '\\' && i + 1 < length ? 2 : 1;
            buffer_append(&rewritten, text + i, step);
            i += step;
        }
    }
    return cJSON_ParseWithLength(rewritten.bytes, rewritten.length);
}

static bool read_floating(const cJSON *item, double *value) {
    if (cJSON_IsNumber(item)) {
        *value = item->valuedouble;
        return true;
    }
    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    bool undefined = same_text(text, "NaN");
    *value = undefined ? NAN : *text == '-' ? -INFINITY : INFINITY;
    return undefined || same_text(text + (*text == '-'), "Infinity");
}

static bool read_long(const char *text, uint64_t *bits) {
    char *end;
    errno = 0;
    *bits = (uint64_t)strtoll(text, &end, 10);
    return end != text && !*end && errno == 0;
}

static bool read_char(const char *text, uint64_t *bits) {
    uint16_t units[3];
    size_t length = strlen(text);
    if (length > COUNT_OF(units) || utf8_decode(text, length, units) != 1) {
        return false;
    }
    *bits = units[0];
    return true;
}

static bool read_integer(const cJSON *item, int width, uint64_t *bits) {
    double limit = (double)((int64_t)1 << (width - 1));
    if (!cJSON_IsNumber(item) || item->valuedouble < -limit || item->valuedouble >= limit) {
        return false;
    }
    *bits = (uint64_t)(int64_t)item->valueint;
    return item->valueint == item->valuedouble;
}

bool json_read_primitive(const cJSON *item, Type type, uint64_t *bits) {
    Bits value = {0};
    switch (type) {
    case TYPE_BOOLEAN:
        *bits = cJSON_IsTrue(item) != 0;
        return cJSON_IsBool(item);
    case TYPE_CHAR:
        return cJSON_IsString(item) && read_char(item->valuestring, bits);
    case TYPE_LONG:
        return cJSON_IsString(item) && read_long(item->valuestring, bits);
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        if (!read_floating(item, &value.as_double)) {
            return false;
        }
        *bits = type == TYPE_FLOAT ? (Bits){.as_float = (float)value.as_double}.low : value.raw;
        return true;
    default:
        return read_integer(item, type_info[type].size * 8, bits);
    }
}

void json_delete_pointee(cJSON **item) {
    cJSON_Delete(*item);
}
