/* What the programs of this folder call through the foreign linker. */
#include <errno.h>
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>

/* Only Java calls these, by name. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

typedef struct Mixed {
    double first;
    int64_t second;
} Mixed;

typedef struct Floats {
    float x, y, z;
} Floats;

typedef struct Large {
    int64_t words[5];
} Large;

/* More of each kind than there are registers. */
#define MANY_PARAMETERS                                                                           \
    int8_t a, double b, int16_t c, float d, int32_t e, double f, int64_t g, float h, int32_t i,   \
        double j, int64_t k, float l, int8_t m, double n, int64_t o, float p, int16_t q, float r, \
        double s

JNIEXPORT double weigh(MANY_PARAMETERS) {
    double all[] = {a,         b, c, d, e,         f, (double)g, h, i, j,
                    (double)k, l, m, n, (double)o, p, q,         r, s};
    double sum = 0;
    for (size_t at = 0; at < sizeof all / sizeof *all; at++) {
        sum = 3 * sum + all[at];
    }
    return sum;
}

JNIEXPORT int8_t negate(int8_t value) {
    return (int8_t)-value;
}

JNIEXPORT Mixed advance(Mixed mixed, int step) {
    return (Mixed){mixed.first + step, mixed.second - step};
}

JNIEXPORT Floats rotate(Floats floats) {
    return (Floats){floats.y, floats.z, floats.x};
}

JNIEXPORT Large scale(Large large, int64_t factor) {
    for (int i = 0; i < 5; i++) {
        large.words[i] *= factor;
    }
    return large;
}

JNIEXPORT double sum_doubles(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    while (count--) {
        sum = 2 * sum + va_arg(list, double);
    }
    va_end(list);
    return sum;
}

JNIEXPORT Mixed fail_with(int error) {
    errno = error;
    return (Mixed){0.5, error};
}

JNIEXPORT int call_int(int (*function)(int), int argument) {
    return function(argument) + 1;
}

JNIEXPORT double call_many(double (*function)(MANY_PARAMETERS)) {
    return function(-1, 2.5, -3, 4.5F, 5, 6.5, 7, 8.5F, 9, 10.5, 11, 12.5F, -13, 14.5, 15, 16.5F,
                    -17, 18.5F, 19.5);
}

JNIEXPORT Mixed call_mixed(Mixed (*function)(Floats, Large)) {
    return function((Floats){1, 2, 3}, (Large){{4, 5, 6, 7, 8}});
}

JNIEXPORT Floats call_floats(Floats (*function)(Mixed)) {
    return function((Mixed){1.5, 2});
}

static void *call_twice(void *function) {
    ((int (*)(int))function)(1);
    ((int (*)(int))function)(2);
    return NULL;
}

JNIEXPORT void call_in_new_thread(void *function) {
    pthread_t thread;
    pthread_create(&thread, NULL, call_twice, function);
    pthread_join(thread, NULL);
}
