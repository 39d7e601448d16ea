/* Java's arithmetic where C's differs or is undefined, for the interpreter, the compiler's constant
   folding and the debugger's expressions. The build makes signed overflow wrap. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The divisor is not zero. The most negative number over -1 would trap. */
static inline int32_t int_quotient(int32_t dividend, int32_t divisor) {
    return divisor == -1 ? -dividend : dividend / divisor;
}

static inline int32_t int_remainder(int32_t dividend, int32_t divisor) {
    return divisor == -1 ? 0 : dividend % divisor;
}

static inline int64_t long_quotient(int64_t dividend, int64_t divisor) {
    return divisor == -1 ? -dividend : dividend / divisor;
}

static inline int64_t long_remainder(int64_t dividend, int64_t divisor) {
    return divisor == -1 ? 0 : dividend % divisor;
}

/* A shift uses only the low bits of its distance. */
static inline int32_t int_shift_left(int32_t value, int32_t distance) {
    return (int32_t)((uint32_t)value << (distance & 31));
}

static inline int32_t int_shift_right(int32_t value, int32_t distance) {
    return value >> (distance & 31);
}

static inline int32_t int_shift_unsigned(int32_t value, int32_t distance) {
    return (int32_t)((uint32_t)value >> (distance & 31));
}

static inline int64_t long_shift_left(int64_t value, int32_t distance) {
    return (int64_t)((uint64_t)value << (distance & 63));
}

static inline int64_t long_shift_right(int64_t value, int32_t distance) {
    return value >> (distance & 63);
}

static inline int64_t long_shift_unsigned(int64_t value, int32_t distance) {
    return (int64_t)((uint64_t)value >> (distance & 63));
}

/* These saturate, and take NaN to zero. */
static inline int32_t double_to_int(double value) {
    return value >= 0x1p31   ? INT32_MAX
           : value > -0x1p31 ? (int32_t)value
           : value < 0       ? INT32_MIN
                             : 0;
}

static inline int64_t double_to_long(double value) {
    return value >= 0x1p63   ? INT64_MAX
           : value > -0x1p63 ? (int64_t)value
           : value < 0       ? INT64_MIN
                             : 0;
}

static inline int32_t compare_doubles(double left, double right, int32_t if_unordered) {
    return __builtin_isunordered(left, right) ? if_unordered : (left > right) - (left < right);
}

/* ---- For callers that learn the operator and the width only as they run ---- */

typedef enum IntegerOperator {
    INTEGER_NONE,
    INTEGER_ADD,
    INTEGER_SUBTRACT,
    INTEGER_MULTIPLY,
    INTEGER_DIVIDE,
    INTEGER_REMAINDER,
    INTEGER_AND,
    INTEGER_OR,
    INTEGER_XOR,
    INTEGER_SHIFT_LEFT,
    INTEGER_SHIFT_RIGHT,
    INTEGER_SHIFT_UNSIGNED,
} IntegerOperator;

/* Ints go in and come out sign-extended. False for a division by zero, and for INTEGER_NONE. */
static inline bool integer_evaluate(IntegerOperator how, bool is_long, int64_t left, int64_t right,
                                    int64_t *result) {
    if (right == 0 && (how == INTEGER_DIVIDE || how == INTEGER_REMAINDER)) {
        return false;
    }
    int32_t narrow = (int32_t)left;
    int32_t distance = (int32_t)right;
    int64_t value;
    switch (how) {
    case INTEGER_ADD:
        value = left + right;
        break;
    case INTEGER_SUBTRACT:
        value = left - right;
        break;
    case INTEGER_MULTIPLY:
        value = left * right;
        break;
    case INTEGER_DIVIDE:
        value = long_quotient(left, right);
        break;
    case INTEGER_REMAINDER:
        value = long_remainder(left, right);
        break;
    case INTEGER_AND:
        value = left & right;
        break;
    case INTEGER_OR:
        value = left | right;
        break;
    case INTEGER_XOR:
        value = left ^ right;
        break;
    case INTEGER_SHIFT_LEFT:
        value = is_long ? long_shift_left(left, distance) : int_shift_left(narrow, distance);
        break;
    case INTEGER_SHIFT_RIGHT:
        value = is_long ? long_shift_right(left, distance) : int_shift_right(narrow, distance);
        break;
    case INTEGER_SHIFT_UNSIGNED:
        value =
            is_long ? long_shift_unsigned(left, distance) : int_shift_unsigned(narrow, distance);
        break;
    default:
        return false;
    }
    *result = is_long ? value : (int32_t)value;
    return true;
}
