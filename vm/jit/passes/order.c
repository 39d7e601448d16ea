/* Orders the blocks so that each loop's are together and the likelier successor comes next, and
   marks the cold ones, which are allocated and emitted after all the others. */
#include "vm/jit/passes/passes.h"

/* Of the frequency of the enclosing loop's header, or of the method's entry. */
static const float cold_share = 0.01F;

static bool is_header(const Block *block) {
    return block->loop && block->loop->header == block;
}

static bool is_back_edge(const Block *from, const Block *to) {
    return is_header(to) && from != loop_preheader(to->loop);
}

/* `ready` holds the blocks whose forward predecessors have all been placed. */
static void place(Graph *graph, Loop *loop, Block *first, BlockList *outside) {
    BlockList ready = {0};
    VECTOR_PUSH_IN(&graph->arena, &ready, first);
    while (ready.count) {
        Block *block = VECTOR_POP(&ready);
        if (loop && !loop_contains(loop, block)) {
            VECTOR_PUSH_IN(&graph->arena, outside, block);
            continue;
        }
        if (is_header(block) && block->loop != loop) {
            place(graph, block->loop, block, &ready);
            continue;
        }
        graph->blocks.items[graph->blocks.count++] = block;
        size_t first_new = ready.count;
        VECTOR_EACH (successor, &block->successors) {
            if (!is_back_edge(block, *successor) && !--(*successor)->visit) {
                VECTOR_PUSH_IN(&graph->arena, &ready, *successor);
                Block **last = &VECTOR_LAST(&ready);
                if (ready.count - first_new > 1 && last[-1]->frequency > last[0]->frequency) {
                    *last = last[-1];
                    last[-1] = *successor;
                }
            }
        }
    }
}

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

void pass_order(Graph *graph) {
    VECTOR_EACH (block, &graph->blocks) {
        (*block)->visit = is_header(*block) ? 1 : (*block)->predecessors.count;
    }
    size_t count = graph->blocks.count;
    graph->blocks.count = 0;
    place(graph, NULL, graph->blocks.items[0], NULL);
    INVARIANT(graph->blocks.count == count);
    VECTOR_EACH (block, &graph->blocks) {
        (*block)->cold = is_cold(*block);
    }
}
