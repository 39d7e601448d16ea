/* Library methods that the VM implements itself. A builtin runs inside, with no JNI transition, in
   a native frame whose slots are its arguments: a long takes two, and &slots[n].object is a handle.
   Handles that it makes die when it returns. It takes precedence over any JNI binding, and may also
   replace a Java method that the library marks as an intrinsic candidate. */
#pragma once

#include "vm/classfile/class.h"

typedef struct BuiltinEntry {
    const char *class_name;
    const char *name;
    const char *descriptor; /* NULL matches any */
    Builtin function;
} BuiltinEntry;

/* Declares a builtin beside its body; the linker gathers the entries. */
#define BUILTIN(function, class_name, name, descriptor)              \
    static Value function(Thread *thread, Value *slots);             \
    BUILTIN_ALIAS(function, function, class_name, name, descriptor); \
    static Value function(UNUSED Thread *thread, UNUSED Value *slots)

/* Binds one more method to an existing function; `unique` is any name not yet used in the file. */
#define BUILTIN_ALIAS(unique, function, class_name, name, descriptor)                           \
    static const BuiltinEntry unique##_entry                                                    \
        __attribute__((used, section("builtins"), aligned(8))) = {class_name, name, descriptor, \
                                                                  function}

#define NO_VALUE ((Value){0})

Builtin builtin_find(const Method *method);
