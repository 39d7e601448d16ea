/* The functions of Math and StrictMath. Both tiers call these very functions, so that a result
   does not change when its caller is compiled. A recording and its replays do without libm's
   approximations; see portable_math.h. */
#pragma once

#include <math.h>

#include "vm/outside/events.h"
#include "vm/runtime/hooks.h"
#include "vm/runtime/portable_math.h"

#define FUNCTION_OF_NUMBER(name)                                  \
    static inline double java_##name(double x) {                  \
        return is_deterministic() ? portable_##name(x) : name(x); \
    }

FUNCTION_OF_NUMBER(exp)
FUNCTION_OF_NUMBER(log)
FUNCTION_OF_NUMBER(log10)

/* A square and a root are exact where libm's pow may be off by one unit; the compiler multiplies
   for the first. libm differs from Java in giving NaN for a signalling NaN to the power of 0, and 1
   for a base of magnitude one with a NaN or infinite exponent. */
static inline double java_pow(double base, double exponent) {
    if (exponent == 2) {
        return base * base;
    }
    if (exponent == 0.5 && base > 0) {
        return sqrt(base);
    }
    if (exponent == 0) {
        return 1;
    }
    if (fabs(base) == 1 && !isfinite(exponent)) {
        return NAN;
    }
    return is_deterministic() ? portable_pow(base, exponent) : pow(base, exponent);
}

/* libm's reduction of a large angle near a multiple of pi/2 keeps too few bits for Java, except in
   its long double functions. Such angles are rare enough for a recording to hold the results. */
#define LARGE_ANGLE 0x1p26
#define FUNCTION_OF_ANGLE(name)                                                               \
    static inline double java_##name(double angle) {                                          \
        if (fabs(angle) < LARGE_ANGLE) {                                                      \
            return is_deterministic() ? portable_##name(angle) : name(angle);                 \
        }                                                                                     \
        return (Value){.j = RECORDED(EVENT_VALUE, (Value){.d = (double)name##l(angle)}.j)}.d; \
    }

FUNCTION_OF_ANGLE(sin)
FUNCTION_OF_ANGLE(cos)
FUNCTION_OF_ANGLE(tan)
