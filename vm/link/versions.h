/* The lifetime of a class's versions. The first lives as long as the class. One that a hot swap
   brought in has its own arena and roots, which hang on its constant pool. Once it has been
   replaced, the first swap of its class that finds no frame or code using it frees it. */
#pragma once

#include "vm/core/class.h"

/* A class root that dies with this version. */
Handle version_new_root(ConstantPool *pool, Object *object);

/* At a swap's safepoint, for the classes that it has changed. */
void versions_free_replaced(Thread *thread, Class *const *classes, size_t count);

/* C code that holds a class's pool or attributes across a call that may collect says this first,
   unless a frame runs that version. No version is freed until the scope ends. */
#define KEEP_VERSIONS \
    UNUSED unsigned keeping_ __attribute__((cleanup(versions_let_go))) = version_keepers++

extern _Atomic unsigned version_keepers;

static inline void versions_let_go(UNUSED const unsigned *keeping) {
    version_keepers--;
}
