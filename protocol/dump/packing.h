/* Numbers in columns, as text that costs zlib and cJSON little. Each number is written as its
   distance from where its column was heading, which in a recursion or a table is mostly 0.

   A distance d becomes 2d, or -2d - 1 if it is negative, in base 32 with the highest digit first.
   The last digit counts from '0' and the others from '^', so none needs an escape in JSON. */
#pragma once

#include "protocol/support/base.h"

enum {
    PACKED_DIGIT_BITS = 5,
    PACKED_RADIX = 1 << PACKED_DIGIT_BITS,
    PACKED_LAST_ZERO = '0',
    PACKED_LEADING_ZERO = '^',
    PACKED_LONGEST = 13, /* digits of one number */
};

/* It starts zeroed in each record. Arithmetic wraps at 64 bits. */
typedef struct Column {
    uint64_t last;
    uint64_t step;
} Column;

/* Returns the end of the digits. */
static inline char *column_pack(Column *column, uint64_t number, char *out) {
    uint64_t distance = number - column->last - column->step;
    *column = (Column){number, number - column->last};
    uint64_t code = distance << 1 ^ -(distance >> 63);
    if (code >= PACKED_RADIX) {
        int highest_bit = 63 - __builtin_clzll(code);
        for (int shift = highest_bit - highest_bit % PACKED_DIGIT_BITS; shift;
             shift -= PACKED_DIGIT_BITS) {
            *out++ = (char)(PACKED_LEADING_ZERO + (code >> shift) % PACKED_RADIX);
        }
    }
    *out++ = (char)(PACKED_LAST_ZERO + code % PACKED_RADIX);
    return out;
}

/* The text must hold another number; see packed_count. */
static inline uint64_t column_unpack(Column *column, const char **text) {
    const char *next = *text;
    uint64_t code = 0;
    for (; *next >= PACKED_LEADING_ZERO; next++) {
        code = code * PACKED_RADIX + (uint64_t)(*next - PACKED_LEADING_ZERO);
    }
    code = code * PACKED_RADIX + (uint64_t)(*next - PACKED_LAST_ZERO);
    *text = next + 1;
    column->step += code >> 1 ^ -(code & 1);
    return column->last += column->step;
}

/* How many numbers the text holds, or -1 if it is not made of whole ones. */
static inline int64_t packed_count(const char *text, size_t length) {
    size_t last_digits = 0;
    size_t leading_digits = 0;
    for (size_t i = 0; i < length; i++) {
        last_digits += (uint8_t)(text[i] - PACKED_LAST_ZERO) < PACKED_RADIX;
        leading_digits += (uint8_t)(text[i] - PACKED_LEADING_ZERO) < PACKED_RADIX;
    }
    bool is_whole = last_digits + leading_digits == length &&
                    (!length || text[length - 1] < PACKED_LEADING_ZERO);
    return is_whole ? (int64_t)last_digits : -1;
}
