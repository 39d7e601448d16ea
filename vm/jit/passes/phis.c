/* Removes each phi that merges only one value with itself. */
#include "vm/jit/ir/facts.h"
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

/* A loop's header is the one merge whose first predecessor dominates it. */
static bool is_forward_merge(const Block *block) {
    return block->dominator != block->predecessors.items[0];
}

/* The tests that were made on the phi were made on the value. What was tested on each way into a
   merge holds only from the merge on, though no one test dominates it. */
static void move_facts(Graph *graph, Node *phi, Node *value) {
    if (phi->kind == KIND_REFERENCE && is_forward_merge(phi->block)) {
        facts_pin(graph, phi->block, phi)->id = phi->id;
    }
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
                    move_facts(graph, *phi, (*phi)->replacement);
                    any = changed = true;
                }
            }
        }
    }
    if (any) {
        graph_apply_replacements(graph);
    }
}
