/* How the files of this folder describe their intrinsics, and what they share. */
#pragma once

#include "vm/jit/front/builder.h"

/* Builds nothing and returns false if it declines. `detail` is from the method's row. */
typedef bool Intrinsic(Builder *builder, const Call *call, intptr_t detail, Node **result);

typedef struct Row {
    const char *name;       /* NULL matches any */
    const char *descriptor; /* a prefix; NULL matches any */
    Intrinsic *build;
    intptr_t detail;
} Row;

typedef struct IntrinsicClass {
    const char *name;
    const Row *rows;
} IntrinsicClass;

/* Each ends at an entry with no name. */
extern const IntrinsicClass number_intrinsics[], array_intrinsics[], object_intrinsics[];

#define INTRINSIC(name)                                                                        \
    static bool name(UNUSED Builder *builder, UNUSED const Call *call, UNUSED intptr_t detail, \
                     UNUSED Node **result)

#define ROUTINE(function) ((intptr_t)(function))
#define ROWS(...) ((const Row[]){__VA_ARGS__, {0}})

enum { MOST_INPUTS = 6 };

/* Copies the arguments without the empty halves of longs and doubles, and returns their count. */
unsigned call_gather(const Call *call, Node **inputs);
/* A call of the C function in `detail`, which writes nothing and cannot fail. */
Intrinsic plain_routine;
/* unsafe.c: any method of jdk.internal.misc.Unsafe. */
Intrinsic build_unsafe;
/* The Class of a mirror that is not null, as a constant where it is known. */
Node *build_mirrored(Builder *builder, Node *mirror);

static inline Node *build_truth(Builder *builder, Test test) {
    return build_select(builder, test, int_constant(builder, 1), int_constant(builder, 0));
}
