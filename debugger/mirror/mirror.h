/* The debugger's picture of the VM at the other end of a JDWP connection. Mirrors of classes and
   their members are fetched on first use and last as long as the connection. Every function of
   this layer that cannot do its job calls `fail` (failure.h), and returns scratch memory unless it
   returns a mirror. */
#pragma once

#include "debugger/support/failure.h"
#include "debugger/support/scratch.h"
#include "protocol/bytecode/descriptor.h"

typedef struct Debuggee Debuggee;
typedef struct ClassMirror ClassMirror;
typedef struct MethodMirror MethodMirror;
typedef struct FieldMirror FieldMirror;

/* Zero is null. Threads and class loaders are objects too. */
typedef uint64_t ObjectHandle;

typedef struct Datum {
    Type type;
    union {
        int64_t integer; /* boolean and char zero-extended, other integral types sign-extended */
        float single;
        double real;
        ObjectHandle object;
    };
} Datum;

enum Modifiers {
    MODIFIER_PUBLIC = 0x1,
    MODIFIER_PRIVATE = 0x2,
    MODIFIER_PROTECTED = 0x4,
    MODIFIER_STATIC = 0x8,
    MODIFIER_FINAL = 0x10,
    MODIFIER_SYNCHRONIZED = 0x20,
    MODIFIER_BRIDGE = 0x40,
    MODIFIER_VARARGS = 0x80,
    MODIFIER_NATIVE = 0x100,
    MODIFIER_INTERFACE = 0x200,
    MODIFIER_ABSTRACT = 0x400,
    MODIFIER_SYNTHETIC = 0x1000,
    MODIFIER_ENUM = 0x4000,
};

static inline Datum datum_integer(Type type, int64_t integer) {
    return (Datum){.type = type, .integer = integer};
}

static inline Datum datum_object(ObjectHandle object) {
    return (Datum){.type = TYPE_REFERENCE, .object = object};
}

/* Whether the vendor command sets are there. */
bool debuggee_is_vitro(const Debuggee *debuggee);
/* A dump can be read, but neither changed nor resumed. */
bool debuggee_is_dump(const Debuggee *debuggee);
/* Fails with "WHAT needs Vitro" on any other VM. */
void debuggee_require_vitro(const Debuggee *debuggee, const char *what);
