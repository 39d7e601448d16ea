/* What compiling a call needs of the rules for names. */
#pragma once

#include "debugger/expression/compiler.h"

/* What javac calls a captured variable's field, and the field of the outer instance. */
#define CAPTURED_PREFIX "val$"
#define OUTER_PREFIX "this$"

/* A class around the expression, with the expression for its instance if there is one. */
typedef struct Enclosure {
    ClassMirror *class;
    Expression *instance;
    int depth;
} Enclosure;

Enclosure enclosure_innermost(const Compiler *compiler, const Syntax *syntax);
Enclosure enclosure_outwards(const Compiler *compiler, const Syntax *syntax, Enclosure inner);

#define EACH_ENCLOSURE(around, compiler, syntax)                                 \
    for (Enclosure around = enclosure_innermost(compiler, syntax); around.class; \
         around = enclosure_outwards(compiler, syntax, around))

/* `this` or `super`. */
bool is_self(const Syntax *syntax);
/* Erasure has lost what a type variable stands for, so only the value can tell. */
const char *unless_erased(const char *descriptor, const char *generic);
/* Whether the object's own class may have a member that its declared class lacks. */
bool may_have_more(const Compiler *compiler, const char *descriptor, ClassMirror *class);

_Noreturn void no_such_member(const Syntax *syntax, const char *descriptor, ClassMirror *class,
                              unsigned kinds);
_Noreturn void unknown_name(const Compiler *compiler, const Syntax *syntax, const char *dotted);
