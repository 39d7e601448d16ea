/* The passes between the builder and the back end, which list.h names, and what they share. */
#pragma once

#include "vm/jit/ir/facts.h"
#include "vm/jit/passes/list.h"

#define X(name) void pass_##name(Graph *graph);
PASSES(X, X, SKIP_PASS)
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

static inline bool is_loop_header(const Block *block) {
    return block->loop && block->loop->header == block;
}

static inline bool is_back_edge(const Block *from, const Block *to) {
    return is_loop_header(to) && from != loop_preheader(to->loop);
}

/* Whether code in the block runs often enough in the loop to be worth doing once before it: in a
   tenth of the iterations, or as often as the loop is entered. */
static inline bool is_common_in(const Loop *loop, const Block *block) {
    return block->frequency >= loop->header->frequency * 0.1F ||
           block->frequency >= loop_preheader(loop)->frequency;
}

void graph_find_dominators(Graph *graph);
