/* Math.sin, cos and tan, for both tiers. libm's reduction of a large angle near a multiple of pi/2
   keeps too few bits for Java, except in its long double functions. */
#pragma once

#include <math.h>

#define LARGE_ANGLE 0x1p26
#define FUNCTION_OF_ANGLE(name)                                                  \
    static inline double java_##name(double angle) {                             \
        return fabs(angle) < LARGE_ANGLE ? name(angle) : (double)name##l(angle); \
    }

FUNCTION_OF_ANGLE(sin)
FUNCTION_OF_ANGLE(cos)
FUNCTION_OF_ANGLE(tan)
