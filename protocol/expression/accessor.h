/* The commonest calls on strings, enums and collections, answered from their fields. A condition
   that uses only these stays fast, and works in a dump. */
#pragma once

#include "protocol/expression/call.h"

/* False if the call is not one of them. A failure is left in the evaluation. */
bool accessor_answer(Evaluation *evaluation, const CallSite *site, HostValue *result);
/* container[key], for a container that is not an array. */
bool accessor_index(Evaluation *evaluation, HostValue container, Argument key, HostValue *result);
