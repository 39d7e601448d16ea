/* The library's natives of which a recording knows more than their scripts tell: those that may
   write to standard output or pass it on, and zlib's, which pin large arrays to write a small part.
 */
#pragma once

#include "vm/core/class.h"

/* Each may be NULL, and is called inside, in the open script. `arguments` are those of the C
   function, from the receiver or class on. */
typedef struct NativeEffects {
    const char *class_name;
    const char *name;
    void (*before)(Thread *thread, const Value *arguments);
    void (*after)(Thread *thread, const Value *arguments, Value result);
    /* Off the record, where the native cannot run. */
    void (*instead)(Thread *thread, const Value *arguments);
} NativeEffects;

/* Never NULL. */
const NativeEffects *script_effects_of(const Method *method);
