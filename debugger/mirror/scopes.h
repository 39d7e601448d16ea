/* The variables at a place, as the source has them rather than as the LocalVariableTable does.

   Kotlin copies an inline function, and the lambdas that it is given, into the caller. It marks
   each copy with a variable that is live over just that code: $i$f$NAME for a function and
   $i$a$NAME for a lambda. The function's variables get "$iv" appended, once for each time that they
   are copied. */
#pragma once

#include "debugger/mirror/method.h"

/* In slot order, under the table's names, with those that a compiler made. */
VariableList location_live_variables(CodeLocation location);
/* Those of location_variables that a listing shows, by the names that it gives them. */
VariableList location_listed_variables(CodeLocation location);

/* Also where an agent has moved the arguments to other slots, as Mockito does. */
bool variable_is_argument(MethodMirror *method, const LocalVariable *variable);

/* The marker of the innermost inlined function or lambda here; NULL in the method's own code. */
const LocalVariable *location_inline_marker(CodeLocation location);
/* How many inlined functions are under way here. */
unsigned location_inline_depth(CodeLocation location);
/* The name of the function that a marker stands for; NULL for any other variable, or for NULL. */
const char *marker_function(const LocalVariable *marker);
/* Likewise, a name that all copies of a lambda share. */
const char *marker_lambda(const LocalVariable *marker);
