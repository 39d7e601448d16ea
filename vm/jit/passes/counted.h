/* Innermost loops that run straight through, and count by one up or down to a limit. */
#pragma once

#include "vm/jit/passes/passes.h"

typedef struct CountedLoop {
    Node *counter; /* a phi, which only the header tests */
    Node *limit;   /* the first value with which the body does not run */
    int stride;
} CountedLoop;

/* The counter is NULL if the loop is no such one. */
CountedLoop counted_loop_of(const Loop *loop);
