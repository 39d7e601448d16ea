/* The functions of Math and StrictMath. Both tiers call these very functions, so that a result
   does not change when its caller is compiled. */
#pragma once

#include "vm/runtime/hooks.h"
#include <math.h>

/* A square is exact where libm's pow may be off by one unit, and the compiler multiplies for it.
   libm differs from Java in giving NaN for a signalling NaN to the power of 0, and 1 for a base of
   magnitude one with a NaN or infinite exponent. */
static inline double java_pow(double base, double exponent) {
    if (exponent == 2) {
        return base * base;
    }
    if (exponent == 0) {
        return 1;
    }
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

/* libm's reduction of a large angle near a multiple of pi/2 keeps too few bits for Java, except in
   its long double functions. */
#define LARGE_ANGLE 0x1p26
#define FUNCTION_OF_ANGLE(name)                                                  \
    static inline double java_##name(double angle) {                             \
        return fabs(angle) < LARGE_ANGLE ? name(angle) : (double)name##l(angle); \
    }

FUNCTION_OF_ANGLE(sin)
FUNCTION_OF_ANGLE(cos)
FUNCTION_OF_ANGLE(tan)
