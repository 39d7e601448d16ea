/* Discarding code whose assumptions no longer hold. */
#pragma once

#include "vm/jit/runtime/code.h"

typedef struct CallSiteBinding {
    KnownObject *call_site;
    KnownObject *target;
} CallSiteBinding;

/* A class has one once any code has depended on it. */
typedef struct Hierarchy {
    VECTOR(Handle) spare_roots; /* those of code that has been freed */
} Hierarchy;

/* On the compiler's thread. */
Hierarchy *hierarchy_of(Class *class);

/* With code_lock: false if an assumption has already failed; else all are watched from now on. */
bool dependencies_admit(Graph *graph);
/* At its own safepoint, frees the code that is no longer entered and has no activation.
   Returns whether there was any. */
bool dependencies_sweep(Thread *thread);

/* Counts the times that a debugger has begun to watch what intrinsics would hide. */
extern _Atomic uint32_t watch_version;
/* Counts a debugger's writes to what may have been taken for a constant. */
extern _Atomic uint32_t write_version;
/* A program has the offset of one of String's final fields, and so may write it. */
extern _Atomic bool strings_are_unsealed;
