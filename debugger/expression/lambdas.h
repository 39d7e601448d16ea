/* Types lambdas and method references (JLS 15.27, 15.13). A method reference is compiled as the
   lambda that it stands for. lambda_class.h turns the result into a class. */
#pragma once

#include "debugger/expression/compiler.h"

/* Leaves the body for compile_bodies. */
Expression *compile_function(Compiler *compiler, const Syntax *syntax);
/* Compiles the compiler's functions from this index on, whose targets must be known by now. */
void compile_bodies(Compiler *compiler, size_t first);

/* One whose parameters need no inference is compiled as soon as it has its target, since its result
   bears on the choice of a method that its call is an argument of. */
void compile_if_explicit(Compiler *compiler, Function *function);

/* For choosing among overloads, which must not depend on a body whose parameters have no types. */
bool function_fits(Compiler *compiler, Function *function, SourceType *target);
/* This may compile the body on trial, so it is only for where there is a choice. */
bool function_result_fits(Compiler *compiler, Function *function, SourceType *target);
/* Whether the first interface suits it at least as well as the second (JLS 15.12.2.5). */
bool function_prefers(Compiler *compiler, Function *function, SourceType *first,
                      SourceType *second);
