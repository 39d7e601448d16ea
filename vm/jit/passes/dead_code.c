/* Removes the values that nothing needs, and counts the uses of the rest. A frame state is a use
   like any other, so whatever a debugger could ask for stays. An object that is only filled in, and
   is in no frame at any safepoint, is never allocated, unless births are counted. */
#include "vm/heap/births.h"
#include "vm/jit/passes/passes.h"

/* An ordered load orders other accesses, whether or not its value is used. */
static bool has_effect(const Node *node) {
    return node_has(node, EFFECT) || node->order >= ORDER_ACQUIRE ||
           (node->operation == IR_NEW && births_are_kept());
}

static void use(Graph *graph, NodeList *work, Node *value) {
    if (!value->uses++ && value->block && !has_effect(value)) {
        VECTOR_PUSH_IN(&graph->arena, work, value);
    }
}

static void use_all(Graph *graph, NodeList *work, const Node *node) {
    for (unsigned i = 0; i < node->input_count; i++) {
        use(graph, work, node->inputs[i]);
    }
    for (State *state = node->state; state && state->visit != graph->visit; state = state->caller) {
        state->visit = graph->visit;
        for (unsigned i = 0; i < state->count; i++) {
            if (state->values[i]) {
                use(graph, work, state->values[i]);
            }
        }
    }
}

/* Such a store matters only if its object does. */
static bool fills_new_object(const Node *node) {
    return node->operation == IR_STORE && node->inputs[0]->operation == IR_NEW &&
           !births_are_kept();
}

static void drain(Graph *graph, NodeList *work) {
    while (work->count) {
        use_all(graph, work, VECTOR_POP(work));
    }
}

static void use_needed_stores(Graph *graph, NodeList *work, NodeList *stores) {
    for (size_t before = 0; before != stores->count;) {
        before = stores->count;
        for (size_t i = before; i-- > 0;) {
            if (stores->items[i]->inputs[0]->uses) {
                use_all(graph, work, stores->items[i]);
                drain(graph, work);
                VECTOR_SWAP_REMOVE(stores, i);
            }
        }
    }
}

static void sweep(NodeList *nodes) {
    size_t kept = 0;
    VECTOR_EACH (node, nodes) {
        if (fills_new_object(*node) ? (*node)->inputs[0]->uses
                                    : (*node)->uses || has_effect(*node)) {
            nodes->items[kept++] = *node;
        }
    }
    nodes->count = kept;
}

void pass_dead_code(Graph *graph) {
    NodeList work = {0};
    NodeList stores = {0};
    graph->visit++;
    VECTOR_EACH (block, &graph->blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            if (fills_new_object(*node)) {
                VECTOR_PUSH_IN(&graph->arena, &stores, *node);
            } else if (has_effect(*node)) {
                use_all(graph, &work, *node);
            }
        }
        use_all(graph, &work, (*block)->end);
        drain(graph, &work);
    }
    use_needed_stores(graph, &work, &stores);
    VECTOR_EACH (block, &graph->blocks) {
        sweep(&(*block)->phis);
        sweep(&(*block)->nodes);
    }
}
