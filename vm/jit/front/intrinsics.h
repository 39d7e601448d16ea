/* Library methods that the compiler replaces by nodes or by a call of a C routine. */
#pragma once

#include "vm/jit/front/builder.h"

/* Builds nothing and returns false if it declines. `detail` is from the method's row. */
typedef bool (*Intrinsic)(Builder *builder, const Call *call, intptr_t detail, Node **result);

bool may_be_intrinsic(const Method *method);

/* unsafe.c: any method of jdk.internal.misc.Unsafe. */
bool build_unsafe(Builder *builder, const Call *call, intptr_t detail, Node **result);

static inline Node *build_truth(Builder *builder, Test test) {
    return build_select(builder, test, int_constant(builder, 1), int_constant(builder, 0));
}

/* The Class of a mirror that is not null, as a constant where it is known. */
Node *build_mirrored(Builder *builder, Node *mirror);
