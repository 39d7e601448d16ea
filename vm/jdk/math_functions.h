/* Math's functions where libm's differ from Java's, for both tiers. */
#pragma once

#include <math.h>

/* C makes 1 of a base of magnitude one with a NaN or infinite exponent; Java makes NaN. */
static inline double java_pow(double base, double exponent) {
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
