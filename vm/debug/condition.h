/* Runs a request's expressions on the event's own thread. */
#pragma once

#include "vm/debug/filters.h"

/* Needs the debugger's lock. */
JdwpError condition_prepare(TargetCall *call, Request *request, JdwpBytes encoded,
                            Expression **out);

/* An expression that cannot be evaluated sets `failure`, which the caller frees, and counts as
   true. Objects move only if it calls a method, assigns or allocates. */
bool condition_holds(const Expression *expression, Occurrence *occurrence, char **failure);
/* The text, for the caller to free; NULL on failure. */
char *condition_print(const Expression *expression, Occurrence *occurrence, char **failure);
