/* Cuts out of a Java source what gives a lambda's parameter its type, which no class file keeps. */
#pragma once

#include "debugger/symbols/sources.h"

typedef struct LambdaContext {
    /* The calls that the lambda is an argument of, with a body that fits any interface. */
    const char *expression;
    const char *parameter; /* points into that */
    const char *written;   /* the parameter's type, if the source gives one; else NULL */
    const char *target;    /* the type of the variable that the expression initialises, or NULL */
    bool is_returned;
} LambdaContext;

typedef VECTOR(LambdaContext) LambdaContexts;

/* Of the lambdas with a parameter of this name whose bodies take in the line. In scratch memory. */
LambdaContexts source_lambda_contexts(const SourceFile *file, const char *name, int32_t line);
