/* From syntax to the evaluator's tree: resolves names, and works out Java's static types. Where
   Java would refuse a member, or a type is not known, the evaluator settles it from the values.

   The type of a generic call, a lambda or a conditional may depend on where it stands. So
   compile_open leaves inference variables unsolved and lambdas' bodies uncompiled, the context adds
   what it knows through is_compatible, and `compile` finishes all that was left open within it. */
#pragma once

#include "debugger/expression/class_names.h"
#include "debugger/expression/members.h"
#include "debugger/expression/variables.h"
#include "debugger/mirror/names.h"
#include "debugger/support/words.h"

/* A variable that the expression itself declares. The list runs outwards. */
typedef struct Binding {
    const char *name;
    SourceType *type;
    uint32_t number;
    const struct Binding *next;
} Binding;

/* The places in the tree of the operands that may give a conditional, a switch or a lambda its
   value, so that conversions can be put around them. */
typedef VECTOR(Expression **) ResultList;

/* A lambda or a method reference, whose body waits for the types of its parameters. */
typedef struct Function {
    const Syntax *syntax;
    Expression *node;
    Expression *whole; /* that node, or a block that evaluates a receiver and then yields it */
    const Binding *bindings; /* in scope where it stands */
    SourceType *target;      /* the functional interface, once it is known */
    /* Of a method reference: what stands before the "::". */
    SourceType *qualifier;
    Expression *receiver; /* NULL if that is a type */
    const char *result;   /* the descriptor of an explicitly typed body, once it has been tried */
    bool is_compiled;
} Function;

/* What the compiler knows of a node. Every node of its trees is the start of one of these. */
typedef struct Node {
    Expression tree;
    SourceType *type;
    const Syntax *syntax;
    Function *function;
    ResultList results;     /* of a conditional or a switch whose type is still open */
    SourceType *target;     /* what the context wants of those results, or NULL */
    const Binding *pattern; /* what a test binds if it is true */
    FieldMirror *field;
    const char *erased; /* of the array for a variable arity: the descriptor of the parameter */
    bool is_generic;    /* its declaration gives its type as a type variable */
} Node;

typedef struct Compiler {
    const char *source;
    Variables *variables;
    ClassScope classes;
    TypeSystem types;
    /* The tree is for later, so a member that the declared class lacks is refused now. */
    bool is_strict;
    Evaluation *lookups;
    Type accessed;       /* of $old and $new, if the tree is for a watchpoint in the VM */
    bool needs_debugger; /* it has the debugger's variables, or a lambda */

    const Binding *bindings;
    uint32_t binding_count;
    ResultList *results;        /* of the innermost switch or lambda */
    const char *result_keyword; /* which gives it one: "yield" or "return" */
    bool in_lambda;             /* so the tree becomes bytecode, and must be typed throughout */
    VECTOR(Node *) open_nodes;  /* operands before their operations */
    VECTOR(Function *) functions;

    /* For lost_types.c: the parameter of a lambda that stands here in the source, and its type. */
    struct {
        const char *at;
        SourceType *type;
    } sought;
    unsigned recovery_depth;
} Compiler;

static inline Node *node_of(Expression *tree) {
    return (Node *)tree;
}

static inline SourceType *type_of(Expression *tree) {
    return type_resolved(node_of(tree)->type);
}

/* ---- compiler.c. All is in scratch memory. ---- */

Compiler *compiler_new(const char *source, Variables *variables, ClassScope classes);
/* Where no context gives the expression a type. */
Expression *compile(Compiler *compiler, const Syntax *syntax);
/* Likewise, but it must not be void. */
Expression *compile_value(Compiler *compiler, const Syntax *syntax);
/* Where a value of this type is wanted. It is not converted, and need not fit. */
Expression *compile_for(Compiler *compiler, const Syntax *syntax, SourceType *target);
Expression *compile_open(Compiler *compiler, const Syntax *syntax);
SourceType *compile_type(Compiler *compiler, const TypeName *name);
SourceType *compile_type_argument(Compiler *compiler, const TypeName *argument);

/* What was open when a part of the expression was begun. */
typedef struct OpenMark {
    size_t nodes;
    size_t functions;
} OpenMark;

OpenMark open_mark(const Compiler *compiler);
void leave_open(Compiler *compiler, Expression *node);
void finish_since(Compiler *compiler, OpenMark mark);

/* `type` may be NULL for the unknown type. */
Expression *new_node(const Compiler *compiler, const Syntax *syntax, Operation operation,
                     SourceType *type, const char *name);
Expression *with_type(Expression *node, SourceType *type);
Expression *with_child(Expression *parent, Expression *child);
Expression *new_value(const Compiler *compiler, const Syntax *syntax, HostValue value);
/* Syntax for what the source only implies. `child` may be NULL. */
Syntax *implied_syntax(const Syntax *model, Operation operation, const char *name,
                       const Syntax *child);
Syntax *syntax_for(Expression *compiled);
void expect_value(Expression *node);

/* ---- operators.c ---- */

Expression *compile_operator(Compiler *compiler, const Syntax *syntax);
/* It must be a boolean, or an int. */
Expression *compile_as(Compiler *compiler, const Syntax *syntax, Type type);
Expression *cast_to(Compiler *compiler, const Syntax *syntax, Expression *operand,
                    SourceType *type);
/* For a value that goes where erasure would let any in. It is left alone if the type is not known.
 */
Expression *cast_to_type_argument(Compiler *compiler, Expression *value, SourceType *type);
/* A constant, if it is an operation on constants. */
Expression *folded(const Compiler *compiler, Expression *node);
/* Whether it is a constant that the narrower integral type can hold. */
bool is_constant_within(const Expression *node, Type type);

/* ---- containers.c ---- */

/* For INDEX, SLICE, SEARCH, NEW_ARRAY and ARRAY_OF. */
Expression *compile_container(Compiler *compiler, const Syntax *syntax);
/* The `length`, `size()` or `isEmpty()` of a slice or a search. */
Expression *compile_count(Compiler *compiler, const Syntax *syntax, Expression *selection);

/* ---- choices.c ---- */

Expression *compile_conditional(Compiler *compiler, const Syntax *syntax);
Expression *compile_switch(Compiler *compiler, const Syntax *syntax);
/* Gives a node with `results` its type, and converts them to it. */
void unify_results(Compiler *compiler, Expression *node);

/* ---- patterns.c ---- */

/* Whether the value matches the pattern, an INSTANCEOF whose children do not count. */
Expression *compile_pattern(Compiler *compiler, const Syntax *pattern, Expression *value);

/* ---- statements.c ---- */

/* Brings it into scope. */
const Binding *declare_binding(Compiler *compiler, const char *name, SourceType *type);
Expression *read_binding(const Compiler *compiler, const Syntax *syntax, const Binding *binding);
/* Brings into scope the patterns that have matched if the condition has this outcome. */
void assume_outcome(Compiler *compiler, Expression *condition, bool outcome);
Expression *compile_statement(Compiler *compiler, const Syntax *syntax);
/* A YIELD of this value, which joins the compiler's results. */
Expression *new_yield(Compiler *compiler, const Syntax *syntax, Expression *value);
/* A statement that fails for this reason. In a lambda's code it throws a NullPointerException. */
Expression *new_failure(Compiler *compiler, const Syntax *syntax, const char *reason);
Expression *new_null_check(Compiler *compiler, Expression *value, const char *reason);
/* Evaluates the first for its effects. */
Expression *in_sequence(const Compiler *compiler, Expression *first, Expression *second);
bool can_complete(const Syntax *statement);

/* ---- names.c ---- */

/* One of the three is set. */
typedef struct Meaning {
    Expression *value;
    const char *class; /* a descriptor */
    const char *package;
    SourceType *variable; /* beside `class`, if that is the erasure of a type variable */
} Meaning;

/* Of a meaning that is a class. */
static inline SourceType *meaning_type(Meaning meaning) {
    return meaning.variable ? meaning.variable : type_from_descriptor(meaning.class, NULL);
}

Meaning compile_meaning(Compiler *compiler, const Syntax *syntax);
/* A name or a field, as a variable: a constant is not replaced by its value. */
Expression *compile_variable(Compiler *compiler, const Syntax *syntax);
/* Replaces a constant variable by its value. */
Expression *inline_constant(Compiler *compiler, Expression *node);
Expression *compile_name(Compiler *compiler, const Syntax *syntax);

/* ---- calls.c ---- */

/* A call or a constructor. */
Expression *compile_call(Compiler *compiler, const Syntax *syntax);

/* ---- suggestions.c ---- */

enum MemberKinds { MEMBERS_FIELDS = 1, MEMBERS_METHODS = 2, MEMBERS_STATIC_ONLY = 4 };

/* For suggestions and completion. */
WordList member_names(Compiler *compiler, SourceType *type, unsigned kinds);
WordList names_in_scope(Compiler *compiler, unsigned kinds);
