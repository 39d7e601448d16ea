/* Math's functions that libm computes within Java's error bounds, StrictMath's natives, and the
   bits of numbers. */
#include <math.h>

#include "vm/jdk/builtin.h"
#include "vm/jdk/libjava.h"
#include "vm/jdk/native.h"
#include "vm/link/loader.h"
#include "vm/outside/events.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/java_math.h"

/* ---- Math ---- */

#define FUNCTION_OF_ONE(name, function)            \
    BUILTIN(math_##name) {                         \
        return (Value){.d = function(slots[0].d)}; \
    }

FUNCTION_OF_ONE(sqrt, sqrt)
FUNCTION_OF_ONE(sin, java_sin)
FUNCTION_OF_ONE(cos, java_cos)
FUNCTION_OF_ONE(tan, java_tan)
FUNCTION_OF_ONE(exp, java_exp)
FUNCTION_OF_ONE(log, java_log)
FUNCTION_OF_ONE(log10, java_log10)

BUILTIN(math_pow) {
    return (Value){.d = java_pow(slots[0].d, slots[2].d)};
}

/* Of several NaNs the instruction gives the first, made quiet; libm may give any. */
#define FUSED(function, a, b, c) \
    (isnan(a) ? (a) + (a) : isnan(b) ? (b) + (b) : isnan(c) ? (c) + (c) : function(a, b, c))

BUILTIN(fused_double) {
    return (Value){.d = FUSED(fma, slots[0].d, slots[2].d, slots[4].d)};
}

BUILTIN(fused_float) {
    return (Value){.f = FUSED(fmaf, slots[0].f, slots[1].f, slots[2].f)};
}

/* The library's code for the next two gives other NaNs than the instructions that compiled code
   uses, which clear the sign. */
FUNCTION_OF_ONE(abs, fabs)

BUILTIN(math_abs_float) {
    return (Value){.f = fabsf(slots[0].f)};
}

/* ---- StrictMath ---- */

/* libjava's functions only compute, so the thread stays inside while they run. They get the
   environment and the class all the same, as JNI promises. */
static _Atomic jclass strict_class;

/* The class has been loaded, as one of its methods is being called. */
static __attribute__((cold, noinline)) void bind_strict(void *_Atomic *cache, const char *symbol) {
    strict_class = (jclass)loader_find(&boot_loader, SYMBOL("java/lang/StrictMath"))->mirror;
    *cache = libjava_find(symbol);
    INVARIANT(*cache);
}

#define CALL_STRICT(name, type, ...)                             \
    static void *_Atomic cache;                                  \
    if (UNLIKELY(!cache)) {                                      \
        bind_strict(&cache, "Java_java_lang_StrictMath_" #name); \
    }                                                            \
    return ((type *)cache)(jni_env(current_thread), strict_class, __VA_ARGS__)

typedef double StrictOfOne(JNIEnv *env, jclass class, double value);
typedef double StrictOfTwo(JNIEnv *env, jclass class, double first, double second);

/* A replay has no libjava, and no other library gives the same bits, so results are recorded. */
static Value refuse_off_the_record(Thread *thread) {
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "JDK 17's StrictMath needs native code, which cannot run in a recording's past");
    return NO_VALUE;
}

#define STRICT_BUILTIN(name, ...)                                                               \
    BUILTIN(strict_##name) {                                                                    \
        if (run_mode == RUN_OFF_THE_RECORD) {                                                   \
            return refuse_off_the_record(thread);                                               \
        }                                                                                       \
        return (Value){.j = RECORDED(EVENT_VALUE, (Value){.d = strict_##name(__VA_ARGS__)}.j)}; \
    }

#define STRICT_OF_ONE(name)                    \
    double strict_##name(double value) {       \
        CALL_STRICT(name, StrictOfOne, value); \
    }                                          \
    STRICT_BUILTIN(name, slots[0].d)

#define STRICT_OF_TWO(name)                             \
    double strict_##name(double first, double second) { \
        CALL_STRICT(name, StrictOfTwo, first, second);  \
    }                                                   \
    STRICT_BUILTIN(name, slots[0].d, slots[2].d)

STRICT_FUNCTIONS(STRICT_OF_ONE, STRICT_OF_TWO)

/* ---- Float and Double ---- */

BUILTIN(same_bits) {
    return slots[0];
}
