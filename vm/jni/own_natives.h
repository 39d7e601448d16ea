/* The library's natives that are the VM's own: they depend on nothing outside it, and their
   functions in libjava only pass them on. A recording and its replays call the VM directly
   instead, and log nothing for them.

   Which natives these are is part of a recording's format. A later version may make one a builtin,
   but must still perform the script of any other where an older recording has one. */
#pragma once

#include "vm/core/class.h"

typedef struct OwnNative {
    const char *class_name;
    const char *name;
    void *function;   /* as JNI would call it */
    bool skips_class; /* the method is static, and the function has no parameter for the class */
    bool
        is_stand_in; /* the result comes from outside, so the function serves only off the record */
} OwnNative;

/* NULL for any other. */
const OwnNative *own_native_of(const Method *method);
