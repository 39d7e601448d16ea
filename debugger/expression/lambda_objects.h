/* Makes the object for a lambda, in the program. Its class is defined and linked at first use. */
#pragma once

#include "debugger/expression/variables.h"
#include "protocol/expression/expression.h"

/* For the host of an evaluation that may run the program. The variables keep the classes. */
bool lambda_object_new(Evaluation *evaluation, Variables *variables, const Expression *lambda,
                       HostObject *object);
