/* Finds the blocks of the loops whose headers the builder made, and what each may write. */
#include "vm/jit/passes/passes.h"

static Loop *outermost(Loop *loop) {
    while (loop->parent) {
        loop = loop->parent;
    }
    return loop;
}

/* Walks back from the latches. Inner loops have been found, and are passed whole. */
static void claim_blocks(Graph *graph, Loop *loop) {
    BlockList work = {0};
    loop->header->loop = loop;
    for (size_t i = 1; i < loop->header->predecessors.count; i++) {
        VECTOR_PUSH_IN(&graph->arena, &work, loop->header->predecessors.items[i]);
    }
    while (work.count) {
        Block *block = VECTOR_POP(&work);
        if (!block->loop) {
            block->loop = loop;
            VECTOR_EACH (predecessor, &block->predecessors) {
                VECTOR_PUSH_IN(&graph->arena, &work, *predecessor);
            }
        } else if (outermost(block->loop) != loop) {
            Loop *inner = outermost(block->loop);
            inner->parent = loop;
            VECTOR_PUSH_IN(&graph->arena, &work, loop_preheader(inner));
        }
    }
}

void pass_loops(Graph *graph) {
    size_t kept = 0;
    VECTOR_EACH (loop, &graph->loops) {
        if ((*loop)->header->predecessors.count > 1) {
            graph->loops.items[kept++] = *loop;
        }
    }
    graph->loops.count = kept;
    for (size_t i = kept; i-- > 0;) {
        claim_blocks(graph, graph->loops.items[i]);
    }
    VECTOR_EACH (loop, &graph->loops) {
        (*loop)->depth = (*loop)->parent ? (*loop)->parent->depth + 1 : 1;
    }
    VECTOR_EACH (block, &graph->blocks) {
        for (Loop *loop = (*block)->loop; loop; loop = loop->parent) {
            VECTOR_PUSH_IN(&graph->arena, &loop->blocks, *block);
            loop->written |= (*block)->written;
        }
    }
}

void graph_find_dominators(Graph *graph) {
    VECTOR_EACH (block, &graph->blocks) {
        const BlockList *predecessors = &(*block)->predecessors;
        bool is_header = (*block)->loop && (*block)->loop->header == *block;
        if (predecessors->count) {
            Block *dominator = predecessors->items[0];
            for (size_t i = 1; i < predecessors->count && !is_header; i++) {
                dominator = block_common_dominator(dominator, predecessors->items[i]);
            }
            block_set_dominator(*block, dominator);
        }
    }
}
