/* Marks the blocks that seldom run. They are allocated and emitted after all the others, so that
   they take neither registers nor cache lines from the rest. Needs the blocks in their order. */
#include "vm/jit/passes/passes.h"

/* Of the frequency of the enclosing loop's header, or of the method's entry. Below it, the moves
   and the two far jumps that a cold block pays hardly add to the whole. */
static const float cold_share = 0.01F;

static bool is_cold(const Block *block) {
    bool reached = !block->predecessors.count;
    VECTOR_EACH (predecessor, &block->predecessors) {
        reached |= !(*predecessor)->cold && !is_back_edge(*predecessor, block);
    }
    float norm = block->loop ? block->loop->header->frequency : 1;
    Operation end = block->end->operation;
    bool gives_up = (end == IR_TRAP || end == IR_UNREACHABLE) && block->predecessors.count;
    return !reached || block->is_landing || gives_up || block->frequency < norm * cold_share;
}

void pass_cold_blocks(Graph *graph) {
    VECTOR_EACH (block, &graph->blocks) {
        (*block)->cold = is_cold(*block);
    }
}
