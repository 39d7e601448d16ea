/* Math's functions that libm computes within Java's error bounds, and the bits of numbers. */
#include <math.h>

#include "vm/jdk/builtin.h"
#include "vm/jdk/math_functions.h"

#define FUNCTION_OF_ONE(name, function)                     \
    BUILTIN(math_##name, "java/lang/Math", #name, "(D)D") { \
        return (Value){.d = function(slots[0].d)};          \
    }

FUNCTION_OF_ONE(sqrt, sqrt)
FUNCTION_OF_ONE(sin, java_sin)
FUNCTION_OF_ONE(cos, java_cos)
FUNCTION_OF_ONE(tan, java_tan)
FUNCTION_OF_ONE(exp, exp)
FUNCTION_OF_ONE(log, log)
FUNCTION_OF_ONE(log10, log10)
BUILTIN_ALIAS(strict_sqrt, math_sqrt, "java/lang/StrictMath", "sqrt", NULL);

BUILTIN(math_pow, "java/lang/Math", "pow", NULL) {
    return (Value){.d = java_pow(slots[0].d, slots[2].d)};
}

BUILTIN(fused_double, "java/lang/Math", "fma", "(DDD)D") {
    return (Value){.d = fma(slots[0].d, slots[2].d, slots[4].d)};
}

BUILTIN(fused_float, "java/lang/Math", "fma", "(FFF)F") {
    return (Value){.f = fmaf(slots[0].f, slots[1].f, slots[2].f)};
}

BUILTIN(same_bits, "java/lang/Float", "floatToRawIntBits", NULL) {
    return slots[0];
}
BUILTIN_ALIAS(to_float, same_bits, "java/lang/Float", "intBitsToFloat", NULL);
BUILTIN_ALIAS(from_double, same_bits, "java/lang/Double", "doubleToRawLongBits", NULL);
BUILTIN_ALIAS(to_double, same_bits, "java/lang/Double", "longBitsToDouble", NULL);
