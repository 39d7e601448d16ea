/* A compiled expression: a small tree with no loops, in which locals are already slots and classes
   are descriptors. The debugger compiles it once, and the same evaluator runs it in the debugger
   and in the VM.

   A member that static types determine is named with the class that declares it, and a method also
   with its signature. Any other has only its name, and is sought in the object's own class. The
   evaluator checks every value against its real class. A tree therefore has only to be well shaped
   to be safe. */
#pragma once

#include "protocol/expression/host.h"

enum {
    EXPRESSION_MAX_DEPTH = 200,
    EXPRESSION_MAX_CHILDREN = 256,
    EXPRESSION_MAX_BINDINGS = 4096,
    EXPRESSION_MAX_BYTES = 1 << 20,
};

/* The `number` of a FIELD or a call whose static types the class files did not keep. It fails if
   those types could have made Java choose another member than the values do. */
enum { MEMBER_IN_DOUBT = 1 };

/* The `number` of a SLICE: what its last child gives. */
enum { SLICE_TO_INDEX, SLICE_BY_COUNT, SLICE_TO_END };

/* The debugger's first variables, $old and $new, which the VM too knows at a watchpoint. */
enum { VARIABLE_OLD, VARIABLE_NEW };

/* X(name, spelling, fewest children, most children) */
#define EXPRESSION_OPERATIONS(X)                                                                  \
    X(CONSTANT, "", 0, 0) /* `number` as a `declared`; null if that is not primitive */           \
    X(TEXT, "", 0, 0)     /* the String `name` */                                                 \
    X(SLOT, "", 0, 0)     /* `number`, holding a `declared` */                                    \
    X(OPERAND, "", 0, 0)  /* `number` */                                                          \
    X(OBJECT, "", 0, 0)   /* whose id is `number` */                                              \
    X(VARIABLE, "", 0, 0) /* the debugger's variable `number` */                                  \
    X(EXCEPTION, "", 0, 0)                                                                        \
    X(BCI, "", 0, 0)                                                                              \
    X(DEPTH, "", 0, 0)                                                                            \
    X(SPACE, "$space", 1, 1)                                                                      \
    X(AGE, "$age", 1, 1)                                                                          \
    X(CLASS, "", 0, 0)                /* `class`.class */                                         \
    X(STATIC, "", 0, 1)               /* `class`.`name`; a child is evaluated and dropped */      \
    X(FIELD, "", 1, 1)                /* child.`name`, an array's length included */              \
    X(INDEX, "[]", 2, 2)              /* of an array, a String or one of the JDK's collections */ \
    X(CAST, "", 1, 1)                 /* to `class` */                                            \
    X(INSTANCEOF, "instanceof", 1, 1) /* `class`; unless `number` is 0, binds `number` - 1 */     \
    X(PLUS, "+", 1, 1)                                                                            \
    X(NEGATE, "-", 1, 1)                                                                          \
    X(COMPLEMENT, "~", 1, 1)                                                                      \
    X(NOT, "!", 1, 1)                                                                             \
    X(MULTIPLY, "*", 2, 2)                                                                        \
    X(DIVIDE, "/", 2, 2)                                                                          \
    X(REMAINDER, "%", 2, 2)                                                                       \
    X(ADD, "+", 2, 2)                                                                             \
    X(SUBTRACT, "-", 2, 2)                                                                        \
    X(SHIFT_LEFT, "<<", 2, 2)                                                                     \
    X(SHIFT_RIGHT, ">>", 2, 2)                                                                    \
    X(SHIFT_UNSIGNED, ">>>", 2, 2)                                                                \
    X(AND, "&", 2, 2)                                                                             \
    X(XOR, "^", 2, 2)                                                                             \
    X(OR, "|", 2, 2)                                                                              \
    X(LESS, "<", 2, 2)                                                                            \
    X(LESS_EQUAL, "<=", 2, 2)                                                                     \
    X(GREATER, ">", 2, 2)                                                                         \
    X(GREATER_EQUAL, ">=", 2, 2)                                                                  \
    X(EQUAL, "==", 2, 2)                                                                          \
    X(NOT_EQUAL, "!=", 2, 2)                                                                      \
    X(AND_THEN, "&&", 2, 2)                                                                       \
    X(OR_ELSE, "||", 2, 2)                                                                        \
    X(CHOICE, "?:", 3, 3)                                                                         \
    X(ASSIGN, "=", 2, 2)                                                                          \
    X(UPDATE, "", 2, 2)       /* a compound assignment, by the operation `number` */              \
    X(UPDATE_AFTER, "", 2, 2) /* the same, but its value is the old one, as in x++ */             \
    X(BINDING, "", 0, 0)      /* the expression's own variable `number` */                        \
    X(BIND, "", 1, 1)         /* gives the child's value to the binding `number` */               \
    X(BLOCK, "", 0, EXPRESSION_MAX_CHILDREN) /* statements; the value that one yields, or void */ \
    X(STATEMENTS, "", 0, EXPRESSION_MAX_CHILDREN) /* within a BLOCK, as are the next three */     \
    X(YIELD, "", 0, 1)                                                                            \
    X(IF, "", 2, 3)                                                                               \
    X(SWITCH, "", 0, EXPRESSION_MAX_CHILDREN) /* test, statement...; `number` is the default's */ \
    X(THROW, "", 1, 1)                        /* `name`, unless it is empty, gives the reason */  \
    X(LAMBDA, "", 1,                                                                              \
      1) /* a `class` whose method `name` binds from `number` on and runs the child */            \
    X(SLICE, "", 3, 3) /* of a container: from an index to where `number` says */                 \
    X(SEARCH, "", 2,                                                                              \
      2) /* binds `number`, and the next if it has a `name`, to each element; tests */            \
    X(COUNT, "", 1, 1)                             /* of a SLICE or a SEARCH */                   \
    X(CALL, "", 1, EXPRESSION_MAX_CHILDREN)        /* first child.`name`(the others) */           \
    X(CALL_SUPER, "", 1, EXPRESSION_MAX_CHILDREN)  /* the same, not virtual */                    \
    X(CALL_STATIC, "", 0, EXPRESSION_MAX_CHILDREN) /* `class`.`name`(children) */                 \
    X(NEW, "", 0, EXPRESSION_MAX_CHILDREN)         /* new `class`(children) */                    \
    X(NEW_ARRAY, "", 1, EXPRESSION_MAX_CHILDREN)   /* a `class` with the children as lengths */   \
    X(ARRAY_OF, "", 0, EXPRESSION_MAX_CHILDREN)    /* a `class` with the children as elements */  \
    X(FORMAT, "", 0, EXPRESSION_MAX_CHILDREN)      /* printf(`name`, children), as a String */

typedef enum Operation {
#define X(name, spelling, fewest, most) EXPR_##name,
    EXPRESSION_OPERATIONS(X)
#undef X
        EXPR_OPERATION_COUNT
} Operation;

typedef struct LookupCache LookupCache;

typedef struct Expression {
    Operation operation;
    uint32_t position;     /* in the source text, counted from 1 */
    const char *declared;  /* the descriptor of Java's static type; "" if it is not known */
    const char *class;     /* a descriptor, or "" */
    const char *name;      /* in modified UTF-8, or "" */
    const char *signature; /* the descriptor of the member that `class` declares, or "" */
    uint64_t number;
    size_t child_count;
    struct Expression **children;
    HostText text;      /* `name`, decoded, in TEXT and FORMAT */
    LookupCache *cache; /* in the nodes that look something up */
} Expression;

const char *operation_spelling(Operation operation);

/* Makes a new node ready to run, by filling in its `text` and its `cache`. */
void expression_prepare(Arena *arena, Expression *node);

void expression_encode(Buffer *out, const Expression *expression);
/* Checks untrusted bytes and builds their tree in the arena, or gives NULL and a static reason. */
Expression *expression_decode(Arena *arena, const void *bytes, size_t length, const char **error);
/* A tree remembers the classes and fields that it met. Call this, while no thread is
   evaluating it, once classes have been unloaded or redefined. */
void expression_forget_classes(Expression *expression);

/* Several threads may evaluate one tree at once. False means that `evaluation->error` is set. */
bool expression_evaluate(Evaluation *evaluation, const Expression *expression, HostValue *result);
/* For a condition, whose value must be a boolean. */
bool expression_test(Evaluation *evaluation, const Expression *expression, bool *holds);
/* For dprintf: appends the value as Java's string conversion would, in standard UTF-8. */
bool expression_print(Evaluation *evaluation, const Expression *expression, Buffer *out);
/* Finds the variable, field or element that the expression names. */
bool expression_locate(Evaluation *evaluation, const Expression *expression, Place *place);
