/* Which C function a native method calls. */
#pragma once

#include <ffi.h>

#include "vm/jni/own_natives.h"
#include "vm/jni/script_effects.h"
#include "vm/jni/table.h"

/* Made at the method's first call or registration, and freed with its class. */
typedef struct NativeBinding {
    void *_Atomic function; /* NULL while unbound; in a replay, a number that is never called */
    const OwnNative *own;   /* NULL in a plain run, as is the next */
    const NativeEffects *effects;
    const char *result; /* its descriptor */
    ffi_cif interface;
    bool only_words; /* no floating point, and few enough arguments for a plain C call */
    uint16_t parameter_count;
    Type parameters[];
} NativeBinding;

/* The environment, and the receiver or class. */
enum { HIDDEN_ARGUMENTS = 2 };

/* Does not collect. */
NativeBinding *binding_of(Method *method);

/* Searches the libraries; throws UnsatisfiedLinkError when none has the function. */
void *binding_look_up(Thread *thread, Method *method);

/* Makes a library's Java_ functions visible to every class loader, as an agent's are. */
void binding_add_agent_library(void *library);
/* A native method whose name starts with the prefix also binds as if it did not. */
void binding_add_prefix(const char *prefix);
