/* Turns a LAMBDA node into a class, so that the program can call it at full speed on any VM.

   The class names nothing of the program's but its interface. It reaches every class and member
   through a link: a static field that the debugger fills with a Class or a method handle. So
   neither access modifiers nor class loaders stand in its way. */
#pragma once

#include "debugger/mirror/method.h"
#include "protocol/expression/expression.h"

typedef enum LinkKind {
    LINK_CLASS,
    LINK_COMPONENT, /* the class within `dimensions` levels of an array class */
    LINK_MEMBER,
    LINK_LAMBDA, /* the constructor of a lambda within this one */
} LinkKind;

typedef struct Link {
    LinkKind kind;
    const char *class; /* a descriptor */
    size_t dimensions;
    const char *finder; /* of a member: the method of MethodHandles.Lookup that finds it */
    const char *name;
    const char *descriptor;
    struct LambdaClass *lambda;
} Link;

typedef struct LambdaClass {
    ClassMirror *neighbor; /* in whose package and loader it is to be defined */
    const Buffer *file;
    VECTOR(Link) links; /* each has a static field */
    /* The leaves of the tree that only the frame can evaluate. The constructor takes their values.
     */
    VECTOR(const Expression *) captures;
    const char *constructor; /* its descriptor */
} LambdaClass;

/* What the generator needs of the place where the lambda is made. */
typedef struct LambdaSite {
    Evaluation *evaluation; /* loads interfaces, and takes the position of a failure */
    ClassMirror *frame_class;
} LambdaSite;

/* The name of the static field for a link. */
const char *link_field(size_t index);
/* In scratch memory. It is of no use if the evaluation has failed. */
LambdaClass *lambda_class_generate(const LambdaSite *site, const Expression *lambda);
