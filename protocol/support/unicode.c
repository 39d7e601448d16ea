#include "protocol/support/unicode.h"

enum { REPLACEMENT = 0xfffd, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, PLANE = 0x10000 };

static uint32_t decode_one(const uint8_t **next, const uint8_t *end) {
    uint32_t lead = *(*next)++;
    if (lead < 0x80) {
        return lead;
    }
    int trailing = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc0 || lead > 0xf4 || end - *next < trailing) {
        return REPLACEMENT;
    }
    uint32_t point = lead & (0x3f >> trailing);
    for (int i = 0; i < trailing; i++) {
        if (((*next)[i] & 0xc0) != 0x80) {
            return REPLACEMENT;
        }
        point = point << 6 | ((*next)[i] & 0x3f);
    }
    *next += trailing;
    return point > 0x10ffff ? REPLACEMENT : point;
}

size_t utf8_decode(const char *bytes, size_t length, uint16_t *units) {
    const uint8_t *next = (const uint8_t *)bytes;
    const uint8_t *end = next + length;
    size_t count = 0;
    while (next < end) {
        uint32_t point = decode_one(&next, end);
        if (point >= PLANE) {
            units[count++] = HIGH_SURROGATE | (point - PLANE) >> 10;
            point = LOW_SURROGATE | (point & 0x3ff);
        }
        units[count++] = point;
    }
    return count;
}

static char *encode_one(char *out, uint32_t point, Utf8Form form) {
    if (point < 0x80 && (point || form == UTF8_STANDARD)) {
        *out++ = (char)point;
        return out;
    }
    int trailing = point >= PLANE ? 3 : point >= 0x800 ? 2 : 1;
    *out++ = (char)(0xff80 >> trailing | point >> 6 * trailing);
    while (trailing--) {
        *out++ = (char)(0x80 | (point >> 6 * trailing & 0x3f));
    }
    return out;
}

void utf8_encode(Buffer *out, const uint16_t *units, size_t count, Utf8Form form) {
    char *next = buffer_extend(out, count * 3);
    for (size_t i = 0; i < count; i++) {
        uint32_t point = units[i];
        if (form == UTF8_STANDARD && (point & 0xfc00) == HIGH_SURROGATE && i + 1 < count &&
            (units[i + 1] & 0xfc00) == LOW_SURROGATE) {
            point = PLANE + ((point & 0x3ff) << 10 | (units[++i] & 0x3ff));
        }
        next = encode_one(next, point, form);
    }
    buffer_truncate(out, (size_t)(next - out->bytes));
}

void utf8_convert(Buffer *out, const char *bytes, size_t length, Utf8Form form) {
    AUTO_FREE uint16_t *units = reallocate(NULL, (length + 1) * sizeof *units);
    utf8_encode(out, units, utf8_decode(bytes, length, units), form);
}
