/* Orders the blocks so that each loop's are together, as the register allocator needs, and the
   likelier successor comes next. */
#include "vm/jit/passes/passes.h"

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
        if (is_loop_header(block) && block->loop != loop) {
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

void pass_order(Graph *graph) {
    VECTOR_EACH (block, &graph->blocks) {
        (*block)->visit = is_loop_header(*block) ? 1 : (*block)->predecessors.count;
    }
    size_t count = graph->blocks.count;
    graph->blocks.count = 0;
    place(graph, NULL, graph->blocks.items[0], NULL);
    INVARIANT(graph->blocks.count == count);
}
