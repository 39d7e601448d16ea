/* Methods, with their code and debugging tables. */
#pragma once

#include "debugger/mirror/class.h"

struct MethodMirror {
    ClassMirror *owner;
    uint64_t id;
    const char *name;
    const char *descriptor;
    const char *generic;
    uint32_t modifiers;
    struct MethodDetails *details;
};

typedef struct CodeLocation {
    MethodMirror *method;
    int64_t bci; /* -1 in a native method */
} CodeLocation;

typedef struct LineEntry {
    uint32_t bci;
    int32_t line;
} LineEntry;

typedef struct LocalVariable {
    const char *name;
    const char *descriptor;
    const char *generic;
    uint32_t start;
    uint32_t length;
    uint32_t slot;
} LocalVariable;

typedef VECTOR(LineEntry) LineList;
typedef VECTOR(LocalVariable) VariableList;

typedef struct MethodCode {
    const uint8_t *bytes;
    uint32_t length;
} MethodCode;

typedef struct ExceptionHandler {
    uint32_t start;
    uint32_t end;
    uint32_t target;
    uint32_t class_index; /* in the constant pool; 0 catches everything */
} ExceptionHandler;

/* The part of the Code attribute that standard JDWP does not tell. */
typedef struct MethodLayout {
    uint32_t max_stack;
    uint32_t max_locals;
    VECTOR(ExceptionHandler) handlers;
} MethodLayout;

MethodMirror *method_by_id(ClassMirror *owner, uint64_t id);
/* "a.B.run(int, java.lang.String)" */
const char *method_title(const MethodMirror *method);
/* With the receiver's. */
unsigned method_argument_slots(const MethodMirror *method);

static inline bool method_is_static(const MethodMirror *method) {
    return method->modifiers & ACC_STATIC;
}

static inline bool method_has_code(const MethodMirror *method) {
    return !(method->modifiers & (ACC_NATIVE | ACC_ABSTRACT));
}

static inline bool variable_is_live(const LocalVariable *variable, int64_t bci) {
    return bci >= variable->start && bci - variable->start < variable->length;
}

/* Code that nobody wrote: a lambda's proxy, a bridge, an accessor or an adapter. */
bool method_is_glue(const MethodMirror *method);
/* Whether a hot swap has replaced it. */
bool method_is_obsolete(const MethodMirror *method);
/* Whether they are one method, perhaps in different versions. Either may be NULL. */
bool same_method(const MethodMirror *a, const MethodMirror *b);
/* False for replaced code whose lines are not, or may not be, those of the source as it is now. */
bool method_matches_source(MethodMirror *method);
/* A copy that holds all that is known of the present code, for frames that outlast a hot swap. */
MethodMirror *method_keepsake(MethodMirror *method);
MethodCode method_code(MethodMirror *method);
/* NULL if the method has no code, or was loaded by a VM other than Vitro. */
const MethodLayout *method_layout(MethodMirror *method);
/* The LineNumberTable in order of offset, or empty. lines.h says what its numbers mean. */
LineList method_lines(MethodMirror *method);
/* Fetches what method_lines needs for all of them in one round trip. */
void methods_fetch_lines(MethodList methods);
/* The line in the source, after any source map; -1 when it is not known. */
int32_t location_line(CodeLocation location);
/* The LocalVariableTable; empty without one. */
VariableList method_variables(MethodMirror *method);
/* The variables in scope (see scopes.h), in slot order, `this` included. Without a
   LocalVariableTable these are `this` and the arguments, typed by the method's descriptor and named
   arg0, arg1 and so on. */
VariableList location_variables(CodeLocation location);
/* What the bytecode leaves in a slot at this place, with no frame at hand: TYPE_INT, TYPE_LONG,
   TYPE_FLOAT, TYPE_DOUBLE or TYPE_REFERENCE, or TYPE_VOID if there is nothing to read. */
Type location_slot_type(CodeLocation location, uint32_t slot);
