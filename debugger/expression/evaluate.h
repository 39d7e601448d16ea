/* Java expressions as the user types them. Every function here that cannot do its job calls
   `fail_at`, with a place in the source. */
#pragma once

#include "debugger/expression/excerpt.h"
#include "debugger/expression/variables.h"
#include "debugger/mirror/frame.h"
#include "debugger/symbols/sources.h"

/* Where an expression's names are looked up. */
typedef struct Scope {
    Variables *variables;
    Debuggee *debuggee;      /* NULL when there is no program */
    const StackFrame *frame; /* NULL when no thread is stopped */
    ObjectHandle exception;  /* $exception, or zero */
    /* These tell of classes that are not loaded, and of imports. Both may be NULL. */
    ClassPath *class_path;
    Sources *sources;
} Scope;

/* Assignments and calls take effect, unless the expression is faulty in syntax or in type. */
Result evaluate(const Scope *scope, const char *source);
/* For an editor's hover: fails rather than run code, load a class or assign. */
Result evaluate_without_effects(const Scope *scope, const char *source);
/* For commands that only show the result, which may also be a slice or a search. */
typedef struct Shown {
    Result result;
    const Excerpt *excerpt; /* NULL for any other expression */
} Shown;

Shown evaluate_to_show(const Scope *scope, const char *source, ValueStyle style);
void shown_describe(cJSON *into, Debuggee *debuggee, const Shown *shown, ValueStyle style);
bool evaluate_boolean(const Scope *scope, const char *source);
/* Converted as by assignment to a variable of this type, with text made into a real String. */
Datum evaluate_as(const Scope *scope, const char *source, const char *descriptor);

typedef struct TypeAnswer {
    const char *declared; /* a binary name; NULL if only the value can tell */
    const char *runtime;  /* the value's class; NULL for null, and if code would have to run */
} TypeAnswer;

/* For `whatis`: runs no code and assigns nothing. The source may also be a type's name. */
TypeAnswer evaluate_type(const Scope *scope, const char *source);

typedef enum LvalueKind { LVALUE_SLOT, LVALUE_STATIC, LVALUE_FIELD, LVALUE_ELEMENT } LvalueKind;

typedef struct Lvalue {
    LvalueKind kind;
    Type type;
    uint32_t index;      /* of the slot or the element */
    ObjectHandle object; /* the field's object, or the array; zero for Class.field, which means
                            that field of every instance */
    FieldMirror *field;
} Lvalue;

/* For `watch`. */
Lvalue evaluate_lvalue(const Scope *scope, const char *source);

/* Checks the syntax alone, for a breakpoint whose class is not loaded yet. */
void expression_check(const char *source);
/* The same for what follows the location and its comma in dprintf: "FORMAT", EXPR... */
void expression_check_format(const char *source);

/* An expression compiled for one place in the code. The bytes are scratch memory, to be copied. */
typedef struct CompiledExpression {
    const uint8_t *bytes; /* what the VM takes as a condition or a dprintf */
    size_t length;
    bool needs_debugger; /* it uses the debugger's variables, so the VM cannot evaluate it */
} CompiledExpression;

CompiledExpression compile_condition(const Scope *scope, CodeLocation location, const char *source);
/* For later events at the place of the scope's frame. `accessed` is the type of $old and $new, or
 * 0. */
CompiledExpression compile_event_condition(const Scope *scope, const char *source, Type accessed);
CompiledExpression compile_format(const Scope *scope, CodeLocation location, const char *source);
/* Evaluate over the wire, in a frame that stands at the place that they were compiled for. */
bool compiled_test(const Scope *scope, const CompiledExpression *condition);
/* Appends UTF-8, not escaped. */
void compiled_print(const Scope *scope, const CompiledExpression *format, Buffer *out);
/* For a printf command. */
void evaluate_format(const Scope *scope, const char *source, Buffer *out);

typedef struct NameCompletions {
    size_t start; /* where, in the source, the word that they replace begins */
    VECTOR(const char *) names;
} NameCompletions;

/* Completes the name at the end of the source. It runs no code, and never fails. */
NameCompletions expression_complete(const Scope *scope, const char *source);
