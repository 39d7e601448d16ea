/* Removes each phi that merges only one value with itself. */
#include "vm/jit/passes/passes.h"

static Node *sole_input(Node *phi) {
    Node *sole = NULL;
    for (unsigned i = 0; i < phi->input_count; i++) {
        Node *input = node_resolve(phi->inputs[i]);
        if (input != phi && input != sole) {
            if (sole) {
                return NULL;
            }
            sole = input;
        }
    }
    return sole;
}

void pass_phis(Graph *graph) {
    bool any = false;
    for (bool changed = graph->loops.count || graph->virtual_count; changed;) {
        changed = false;
        VECTOR_EACH (block, &graph->blocks) {
            VECTOR_EACH (phi, &(*block)->phis) {
                if (!(*phi)->replacement && ((*phi)->replacement = sole_input(*phi))) {
                    facts_move(*phi, (*phi)->replacement);
                    any = changed = true;
                }
            }
        }
    }
    if (any) {
        graph_apply_replacements(graph);
    }
}
