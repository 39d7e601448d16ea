/* Longs that are a constant times a loop's counter plus an invariant, modulo 2^64. The offsets and
   addresses of the elements of a memory segment are such. */
#pragma once

#include "vm/jit/passes/passes.h"

/* Above the size of any struct in real code. */
enum { STEEPEST_SLOPE = 1 << 20 };

typedef struct LoopCounter {
    Graph *graph;
    Loop *loop;
    Node *phi; /* an int or a long */
} LoopCounter;

/* What an int index adds to an int counter, modulo 2^32, computed in the preheader. NULL unless the
   index is the counter with invariants added or taken away. */
Node *linear_offset(const LoopCounter *counter, Node *index);

/* The constant. 0 if the value is not linear, or if that would be STEEPEST_SLOPE or more in size.
 */
int64_t linear_slope(const LoopCounter *counter, const Node *value);
/* Computes a linear value in the preheader, for the time when the counter is the long `count`. */
Node *linear_value_at(const LoopCounter *counter, Node *value, Node *count);
