/* Java's arithmetic where C's differs or is undefined. The build makes signed overflow wrap. */
#pragma once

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
