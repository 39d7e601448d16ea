/* Java's expression grammar. The tree has the evaluator's operations, but its names are not yet
   resolved and nothing in it is typed. */
#pragma once

#include "debugger/support/scratch.h"
#include "protocol/expression/expression.h"

typedef struct TypeName {
    const char *at;
    const char *name; /* dotted, without type arguments */
    unsigned dimensions;
} TypeName;

/* A simple name, `this` and `super` included, is an EXPR_FIELD with no child. A call by simple name
   is an EXPR_CALL_STATIC. */
typedef struct Syntax {
    Operation operation;
    const char *at;
    const char *name;
    TypeName type;
    HostValue value; /* a literal, an object's id, or the operation of a compound assignment */
    VECTOR(struct Syntax *) children;
    int height;
} Syntax;

/* Each takes the whole source, and builds in scratch memory. */
Syntax *parse_expression(const char *source);
/* "FORMAT", EXPR... */
Syntax *parse_format(const char *source);
/* False if the source is not just a type's name. */
bool parse_type_name(const char *source, TypeName *type);

/* The primitive type with this keyword, or 0. */
Type primitive_named(const char *name);
