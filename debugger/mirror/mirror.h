/* The debugger's picture of the VM at the other end of a JDWP connection. Mirrors of classes and
   their members are fetched on first use and last as long as the connection. Every function of
   this layer that cannot do its job calls `fail` (failure.h), and returns scratch memory unless it
   returns a mirror. */
#pragma once

#include "debugger/support/failure.h"
#include "debugger/support/scratch.h"
#include "protocol/bytecode/class_format.h"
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

static inline Datum datum_integer(Type type, int64_t integer) {
    return (Datum){.type = type, .integer = integer};
}

static inline Datum datum_object(ObjectHandle object) {
    return (Datum){.type = TYPE_REFERENCE, .object = object};
}

/* A dump can be read, but neither changed nor resumed. */
bool debuggee_is_dump(const Debuggee *debuggee);
/* Fails with "WHAT needs Vitro" on any other VM. */
void debuggee_require_vitro(const Debuggee *debuggee, const char *what);
