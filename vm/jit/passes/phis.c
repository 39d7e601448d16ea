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

/* The tests that were made on the phi were made on the value. */
static void move_facts(Node *phi, Node *value) {
    Node **end = &phi->facts;
    while (*end) {
        end = &(*end)->next_fact;
    }
    *end = value->facts;
    value->facts = phi->facts;
}

void pass_phis(Graph *graph) {
    bool any = false;
    for (bool changed = graph->loops.count; changed;) {
        changed = false;
        VECTOR_EACH (block, &graph->blocks) {
            VECTOR_EACH (phi, &(*block)->phis) {
                if (!(*phi)->replacement && ((*phi)->replacement = sole_input(*phi))) {
                    move_facts(*phi, (*phi)->replacement);
                    any = changed = true;
                }
            }
        }
    }
    if (any) {
        graph_apply_replacements(graph);
    }
}
