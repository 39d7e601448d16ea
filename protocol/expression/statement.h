/* Blocks, as in a switch expression, and the variables that an expression declares for itself. */
#pragma once

#include "protocol/expression/expression.h"

void binding_set(Evaluation *evaluation, size_t number, HostValue value);
/* For the operations from BINDING to THROW. */
bool statement_evaluate(Evaluation *evaluation, const Expression *node, HostValue *result);
