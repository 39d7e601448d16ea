/* What lambda_class.c, which lays out a lambda's class, shares with lambda_code.c, which translates
   its body. */
#pragma once

#include "debugger/expression/class_writer.h"
#include "debugger/expression/lambda_class.h"

/* A value that has been computed. */
typedef struct Local {
    const char *declared; /* "" for a reference of unknown type, and "V" for no value */
    uint16_t slot;
} Local;

typedef struct Emitter {
    const LambdaSite *site;
    const Expression *lambda;
    LambdaClass *class;
    MethodWriter *method;
    VECTOR(Local) bindings; /* from the lambda's first parameter on */
    /* Of the innermost block. */
    Local result;
    Label end;
} Emitter;

static inline Type local_type(Local local) {
    return *local.declared ? type_of_letter(*local.declared) : TYPE_REFERENCE;
}

/* ---- lambda_class.c ---- */

/* As the class's own code sees a type: every reference is an Object. */
const char *plain_descriptor(const char *declared);
/* These push a value. */
void push_link(Emitter *emitter, Link link);
void push_capture(Emitter *emitter, const Expression *leaf);

/* ---- lambda_code.c ---- */

/* The whole of a method. */
void emit_body(Emitter *emitter);
