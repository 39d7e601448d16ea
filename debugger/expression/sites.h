/* Where lambdas and local classes stand in the code around them. JDWP does not tell, so this is
   worked out from the bytecode and its lines. It gives the variables that are in scope in the
   source, whether or not they were captured. */
#pragma once

#include "debugger/expression/known_classes.h"

typedef VECTOR(CodeLocation) SiteList;

bool method_is_lambda_body(const MethodMirror *method);
/* The location itself and, in a lambda's body, where the lambdas around it are made, innermost
   first. Where a line has several lambdas, each that fits is listed. */
SiteList enclosing_sites(CodeLocation location);
/* Likewise, where a local or anonymous class is declared in the code of its outer class. Empty if
   that cannot be told. */
SiteList declaration_sites(ClassScope *scope, ClassMirror *class);
/* How many of its first slots hold what it has captured, `this` included; 0 if that is not known.
 */
uint32_t lambda_captured_slots(MethodMirror *body);
/* As location_variables, with those that a lambda has captured but ecj leaves unnamed. */
VariableList site_variables(CodeLocation location);
/* Which of a local class's `captured` fields is given the local variable of this name, as the code
   that instantiates the class shows; or NULL. */
FieldMirror *field_for_local(ClassScope *scope, ClassMirror *class, FieldList captured,
                             const char *name);
/* Whether the code of `user` makes an instance of the class on this line or a later one. */
bool class_instantiates_from(ClassMirror *user, const ClassMirror *class, int32_t line);
/* The first line that has code, or 0. */
int32_t method_first_line(MethodMirror *method);
int32_t class_first_line(ClassMirror *class);
