/* The VM's vocabulary.

   Two rules hold in all of vm/:
   - A function that takes a Thread may collect and may leave an exception pending, unless its
     comment says otherwise. It reports failure by NULL or false. Across such a call only a Handle
     stays valid; a returned Object is raw, and good until the next one.
   - A Mutex is held only over code that neither collects, polls nor runs Java; see host/mutex.h. */
#pragma once

#include <stdatomic.h>

#include "protocol/bytecode/descriptor.h"
#include "protocol/support/arena.h"

typedef struct Body Body;
typedef struct Class Class;
typedef struct ConstantPool ConstantPool;
typedef struct Field Field;
typedef struct Frame Frame;
typedef struct Instruction Instruction;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct Module Module;
typedef struct Object Object;
typedef struct Package Package;
typedef struct Probe Probe;
typedef struct Symbol Symbol;
typedef struct Thread Thread;

/* A cell that the collector updates; a JNI reference is one too. A NULL handle is Java's null. */
typedef Object **Handle;

/* One slot of a frame, or any Java value. Booleans, bytes, chars and shorts are widened to `i`.
   A long or double lies whole in the first of its two slots; the second holds nothing. */
typedef union Value {
    int64_t j;
    int32_t i;
    float f;
    double d;
    Object *object;
    Handle handle; /* only in the arguments of call_method */
} Value;

typedef struct Bytes {
    const uint8_t *data; /* NULL when absent */
    uint32_t length;
} Bytes;

/* Called with the address of each non-null root, which it may update. */
typedef struct RootVisitor {
    void (*visit)(struct RootVisitor *visitor, Object **root);
} RootVisitor;

static inline Object *handle_get(Handle handle) {
    return handle ? *handle : NULL;
}

/* Cuts an int down to the range of a smaller type, as a store into a field of that type does. */
static inline Value value_narrow(Value value, Type type) {
    switch (type) {
    case TYPE_BOOLEAN:
        return (Value){.i = value.i & 1};
    case TYPE_BYTE:
        return (Value){.i = (int8_t)value.i};
    case TYPE_CHAR:
        return (Value){.i = (uint16_t)value.i};
    case TYPE_SHORT:
        return (Value){.i = (int16_t)value.i};
    default:
        return value;
    }
}
