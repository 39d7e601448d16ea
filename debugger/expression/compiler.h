/* From syntax to the evaluator's tree: resolves names, and works out Java's static types as far as
   the loaded classes tell them. What stays unknown, the evaluator settles from the values. */
#pragma once

#include "debugger/expression/class_names.h"
#include "debugger/expression/variables.h"
#include "debugger/mirror/method.h"
#include "debugger/mirror/names.h"
#include "debugger/support/words.h"

typedef struct Compiler {
    const char *source;
    Variables *variables;
    ClassScope classes;
    CodeLocation location; /* its method is NULL when there is no frame */
    /* The tree is for later, so a member that the declared class lacks is refused now. */
    bool is_strict;
    Evaluation *lookups;
    Type accessed; /* of $old and $new, if the tree is for a watchpoint in the VM */
    bool uses_variables;
} Compiler;

Compiler compiler_at(const char *source, Variables *variables, Debuggee *debuggee,
                     CodeLocation location);
/* In scratch memory. */
Expression *compile(Compiler *compiler, const Syntax *syntax);

/* ---- Shared by compiler.c, which has the operators, names.c and calls.c. ---- */

Expression *new_node(const Compiler *compiler, const Syntax *syntax, Operation operation,
                     const char *declared, const char *name);
Expression *with_child(Expression *parent, Expression *child);
/* Compiles the children from `first` on, and adds them. */
Expression *with_children(Compiler *compiler, Expression *parent, const Syntax *syntax,
                          size_t first);
Expression *new_value(const Compiler *compiler, const Syntax *syntax, HostValue value);

/* One of the three is set. */
typedef struct Meaning {
    Expression *value;
    const char *class; /* a descriptor */
    const char *package;
} Meaning;

Meaning compile_meaning(Compiler *compiler, const Syntax *syntax);
/* A name or a field. */
Expression *compile_name(Compiler *compiler, const Syntax *syntax);
/* A call or a constructor. */
Expression *compile_call(Compiler *compiler, const Syntax *syntax);
const char *compile_type(const Compiler *compiler, const TypeName *type);

enum MemberKinds { MEMBERS_FIELDS = 1, MEMBERS_METHODS = 2, MEMBERS_STATIC_ONLY = 4 };

/* For suggestions and completion. */
void add_member_names(WordList *names, ClassMirror *class, unsigned kinds);
WordList names_in_scope(const Compiler *compiler, unsigned kinds);
