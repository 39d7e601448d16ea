/* Keeps a lock that would be taken again straight after its release, as between two synchronized
   calls on one object. Only arithmetic and plain accesses may lie between the two, which the memory
   model lets move into a critical section. No frame can be seen there, so none lacks the monitor.

   It comes after the passes that add guards. */
#include "vm/jit/passes/passes.h"

typedef VECTOR(Node **) Places;

static bool may_run_locked(const Node *node) {
    bool is_access = node->operation == IR_LOAD || node->operation == IR_STORE;
    bool only_counts = node->operation == IR_TICK && !node->state;
    return node_has(node, PURE) || only_counts || (is_access && node->order == ORDER_PLAIN);
}

/* `unlocks` are those since the last node that must run unlocked. Removed nodes become NULL. */
static void cancel_pairs(Graph *graph, Block *block, Places *unlocks) {
    VECTOR_EACH (place, &block->nodes) {
        const Node *node = *place;
        if (node->operation == IR_UNLOCK) {
            VECTOR_PUSH_IN(&graph->arena, unlocks, place);
        } else if (node->operation == IR_LOCK && unlocks->count &&
                   (*VECTOR_LAST(unlocks))->inputs[0] == node->inputs[0]) {
            *VECTOR_POP(unlocks) = *place = NULL;
        } else if (!may_run_locked(node)) {
            unlocks->count = 0;
        }
    }
}

/* Whether the block always runs straight after one other, and only then. */
static bool continues_another(const Block *block) {
    return block->predecessors.count == 1 && block->predecessors.items[0]->successors.count == 1;
}

static Block *continuation(const Block *block) {
    Block *next = block->successors.count == 1 ? block->successors.items[0] : NULL;
    return next && continues_another(next) ? next : NULL;
}

static void close_gaps(NodeList *nodes) {
    size_t kept = 0;
    VECTOR_EACH (node, nodes) {
        if (*node) {
            nodes->items[kept++] = *node;
        }
    }
    nodes->count = kept;
}

void pass_coarsening(Graph *graph) {
    Places unlocks = {0};
    VECTOR_EACH (first, &graph->blocks) {
        if (continues_another(*first)) {
            continue;
        }
        unlocks.count = 0;
        for (Block *block = *first; block; block = continuation(block)) {
            cancel_pairs(graph, block, &unlocks);
        }
        for (Block *block = *first; block; block = continuation(block)) {
            close_gaps(&block->nodes);
        }
    }
}
