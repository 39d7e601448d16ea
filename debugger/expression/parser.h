/* Java's expression grammar. The tree has the evaluator's operations, but its names are not yet
   resolved and nothing in it is typed. */
#pragma once

#include "debugger/support/scratch.h"
#include "protocol/expression/expression.h"

typedef enum Wildcard { WILDCARD_NONE, WILDCARD_EXTENDS, WILDCARD_SUPER } Wildcard;

typedef VECTOR(struct TypeName) TypeNameList;

typedef struct TypeName {
    const char *at;
    const char *name; /* dotted; NULL where no type is given, and for a bare ? */
    unsigned dimensions;
    TypeNameList arguments;
    bool is_diamond;
    Wildcard wildcard;
} TypeName;

typedef struct Syntax Syntax;
typedef VECTOR(Syntax *) SyntaxList;

/* Where it differs from the evaluator's tree:

   FIELD        with no child, a simple name, `this` and `super` included
   CALL_STATIC  a call by simple name
   INSTANCEOF   `name` is the binding's, or "". A record pattern has one more for each component, as
                its `parameters`; `var` and `_` leave the type out
   BIND         the declaration of `name` as a `type`, with its initialiser
   LAMBDA       `parameters`, each a BIND, and a body; or else a method reference
   SWITCH       the selector and then the cases, each a STATEMENTS whose `parameters` are its
   labels. A label is a constant, the name `default`, or an INSTANCEOF with perhaps a guard YIELD
   `name` is "yield" or "return" */
struct Syntax {
    Operation operation;
    const char *at;
    const char *name;
    TypeName type;
    HostValue value; /* a literal, an object's id, or the node's `number` */
    SyntaxList children;
    SyntaxList parameters;
    TypeNameList type_arguments; /* of a call or a method reference */
    bool is_reference;           /* to `name`, in its child or else in `type` */
    bool has_outer;              /* a NEW whose first child is the enclosing instance */
    bool is_record_pattern;
    Expression *compiled; /* in syntax that the compiler makes: what stands here */
    int height;
};

/* Each takes the whole source, and builds in scratch memory. */
Syntax *parse_expression(const char *source);
/* "FORMAT", EXPR... */
Syntax *parse_format(const char *source);
/* False if the source is not just a type's name. */
bool parse_type_name(const char *source, TypeName *type);

/* The primitive type with this keyword, or 0. */
Type primitive_named(const char *name);
