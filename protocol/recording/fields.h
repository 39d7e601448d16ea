/* The fields of an event: numbers, bytes and texts, one after another and without tags. */
#pragma once

#include "protocol/support/buffer.h"

enum { LONGEST_NUMBER = 10 };

/* Numbers take seven bits a byte, lowest first. A byte's top bit says that another follows. */
static inline uint8_t *number_encode(uint8_t *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        *out++ = (uint8_t)(number | 0x80);
    }
    *out++ = (uint8_t)number;
    return out;
}

/* A signed number keeps its sign in the lowest bit, so that small ones of either sign are short. */
static inline uint64_t zigzag_encode(int64_t number) {
    return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static inline int64_t zigzag_decode(uint64_t number) {
    return (int64_t)(number >> 1 ^ -(number & 1));
}

/* ---- Writing ---- */

static inline void fields_add_number(Buffer *fields, uint64_t number) {
    if (UNLIKELY(fields->length + LONGEST_NUMBER >= fields->capacity)) {
        buffer_extend(fields, LONGEST_NUMBER);
        fields->length -= LONGEST_NUMBER;
    }
    uint8_t *start = (uint8_t *)fields->bytes;
    fields->length = (size_t)(number_encode(start + fields->length, number) - start);
}

static inline void fields_add_bytes(Buffer *fields, const void *bytes, size_t size) {
    fields_add_number(fields, size);
    buffer_append(fields, bytes, size);
}

/* With its NUL, so that a reader can use it where it lies, and NULL differs from "". */
static inline void fields_add_text(Buffer *fields, const char *text) {
    fields_add_bytes(fields, text, text ? strlen(text) + 1 : 0);
}

/* ---- Reading. Each takes one field, or gives false if what is left is no such field. ---- */

typedef struct Fields {
    const uint8_t *next;
    const uint8_t *end;
} Fields;

static inline bool fields_take_number(Fields *fields, uint64_t *number) {
    *number = 0;
    for (unsigned shift = 0; fields->next < fields->end && shift < 64; shift += 7) {
        uint8_t byte = *fields->next++;
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return true;
        }
    }
    return false;
}

static inline bool fields_take_raw(Fields *fields, size_t size, const uint8_t **bytes) {
    if (size > (size_t)(fields->end - fields->next)) {
        return false;
    }
    *bytes = fields->next;
    fields->next += size;
    return true;
}

static inline bool fields_take_bytes(Fields *fields, const uint8_t **bytes, size_t *size) {
    return fields_take_number(fields, size) && fields_take_raw(fields, *size, bytes);
}

static inline bool fields_take_text(Fields *fields, const char **text) {
    const uint8_t *bytes;
    size_t size;
    if (!fields_take_bytes(fields, &bytes, &size) || (size && bytes[size - 1])) {
        return false;
    }
    *text = size ? (const char *)bytes : NULL;
    return true;
}
