/* The passes between the builder and the emitter, in their order. Each has a file. */
#pragma once

#include "vm/jit/ir/facts.h"

/* X(name): `pass_name` is in name.c. */
#define PASSES(X) \
    X(phis)       \
    X(loops)      \
    X(hoisting)   \
    X(vectors)    \
    X(dead_code)  \
    X(threading)  \
    X(selection)  \
    X(order)      \
    X(liveness)   \
    X(registers)

#define X(name) void pass_##name(Graph *graph);
PASSES(X)
#undef X

/* premises.c: guards the loop's entry with the test, unless it is known to hold there. */
void require_before(Graph *graph, const Loop *loop, Test test, Reason reason);
/* Whether a load whose inputs exist before the loop may run there. It may add guards to make sure.
 */
bool establish_premise(Graph *graph, const Loop *loop, const Node *load);
/* range_checks.c: replaces the range checks on a loop's counter by checks before the loop. */
void remove_range_checks(Graph *graph, Loop *loop);

static inline Block *loop_preheader(const Loop *loop) {
    return loop->header->predecessors.items[0];
}

/* Whether code in the block runs often enough in the loop to be worth doing once before it. */
static inline bool is_common_in(const Loop *loop, const Block *block) {
    return block->frequency >= loop->header->frequency * 0.1F ||
           block->frequency >= loop_preheader(loop)->frequency;
}

void graph_find_dominators(Graph *graph);
