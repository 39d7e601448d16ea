/* Puts the lambdas of a line in the order of the source. The numbers in their methods' names do not
   tell it: each compiler has its own way of counting. But a line's lambdas are created from left to
   right, and a nested one by the code of the one around it. */
#pragma once

#include "debugger/mirror/flow.h"

typedef VECTOR(CodeLocation) LocationList;

typedef struct Lambda {
    const char *identity; /* the same in a class file and in the classes loaded from it */
    CodeLocation start;
    CodeLocation creation; /* the method is NULL if that was not found */
    OffsetList path;       /* the offsets of the creations that lead to it, outermost first */
} Lambda;

typedef VECTOR(Lambda) LambdaList;

/* NULL unless the code there is a lambda's, inlined or not. */
const char *lambda_identity(CodeLocation location);
/* The lambdas that the places lie in. `classes` are those that may create them. Fails if there are
   several, and their order cannot be told. */
LambdaList lambdas_in_order(LocationList places, ClassList classes);
