/* Removes the values that nothing needs, and counts the uses of the rest. A frame state is a use
   like any other, so whatever a debugger could ask for stays. */
#include "vm/jit/passes/passes.h"

static void use(Graph *graph, NodeList *work, Node *value) {
    if (!value->uses++ && value->block && !node_has(value, EFFECT)) {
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

static void sweep(NodeList *nodes) {
    size_t kept = 0;
    VECTOR_EACH (node, nodes) {
        if ((*node)->uses || node_has(*node, EFFECT)) {
            nodes->items[kept++] = *node;
        }
    }
    nodes->count = kept;
}

void pass_dead_code(Graph *graph) {
    NodeList work = {0};
    graph->visit++;
    VECTOR_EACH (block, &graph->blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            if (node_has(*node, EFFECT)) {
                use_all(graph, &work, *node);
            }
        }
        use_all(graph, &work, (*block)->end);
        while (work.count) {
            use_all(graph, &work, VECTOR_POP(&work));
        }
    }
    VECTOR_EACH (block, &graph->blocks) {
        sweep(&(*block)->phis);
        sweep(&(*block)->nodes);
    }
}
