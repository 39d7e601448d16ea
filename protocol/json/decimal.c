#include "protocol/json/decimal.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number is d.ddd times ten to the exponent, with no zero at the end of the digits. */
typedef struct Digits {
    char text[DBL_DECIMAL_DIG];
    int count;
    int exponent;
} Digits;

/* JSON readers take a float as a double and then narrow it, so both routes must give it back. */
static bool reads_back(const char *text, double value, bool single) {
    double wide = strtod(text, NULL);
    return single ? (float)wide == (float)value && strtof(text, NULL) == (float)value
                  : wide == value;
}

static Digits shortest_digits(double value, bool single) {
    bool subnormal = value < (single ? FLT_MIN : DBL_MIN);
    int precision = subnormal ? 2 : single ? FLT_DIG : DBL_DIG;
    char text[40];
    do {
        snprintf(text, sizeof text, "%.*e", precision - 1, value);
    } while (!reads_back(text, value, single) && ++precision <= DBL_DECIMAL_DIG);

    Digits digits = {0};
    const char *next = text;
    for (; *next != 'e'; next++) {
        if (isdigit((unsigned char)*next)) {
            digits.text[digits.count++] = *next;
        }
    }
    digits.exponent = atoi(next + 1);
    while (digits.count > 1 && digits.text[digits.count - 1] == '0') {
        digits.count--;
    }
    return digits;
}

/* The point goes after `whole` digits, with at least one digit on each side of it. */
static void append_with_point(Buffer *out, const Digits *digits, int whole) {
    for (int i = SMALLER(whole - 1, 0); i < LARGER(digits->count, whole + 1); i++) {
        if (i == whole) {
            buffer_append_byte(out, '.');
        }
        buffer_append_byte(out, i >= 0 && i < digits->count ? digits->text[i] : '0');
    }
}

static void append_number(Buffer *out, double value, bool single) {
    if (isnan(value)) {
        buffer_append_text(out, "NaN");
        return;
    }
    if (signbit(value)) {
        buffer_append_byte(out, '-');
    }
    if (isinf(value)) {
        buffer_append_text(out, "Infinity");
        return;
    }
    Digits digits = shortest_digits(fabs(value), single);
    bool plain = digits.exponent >= -3 && digits.exponent < 7;
    append_with_point(out, &digits, plain ? digits.exponent + 1 : 1);
    if (!plain) {
        buffer_format(out, "E%d", digits.exponent);
    }
}

void decimal_append_double(Buffer *out, double value) {
    append_number(out, value, false);
}

void decimal_append_float(Buffer *out, float value) {
    append_number(out, value, true);
}

/* A dump holds millions of integers, and printf would take most of its time. */
void decimal_append_integer(Buffer *out, int64_t value) {
    char text[20];
    char *start = text + sizeof text;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (value < 0) {
        *--start = '-';
    }
    buffer_append(out, start, (size_t)(text + sizeof text - start));
}
