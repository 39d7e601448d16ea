/* Checks the invariants of ir.h, so that a broken pass is caught where it goes wrong. */
#include <stdio.h>

#include "vm/jit/ir/ir.h"

typedef struct Checker {
    Graph *graph;
    const char *pass;
    uint32_t *places; /* by node id: its place in its block, from 1; 0 when it is in none */
} Checker;

static void require(const Checker *checker, bool holds, const Node *node, const char *rule) {
    if (!holds) {
        AUTO_BUFFER Buffer text = {0};
        graph_print(checker->graph, &text);
        fputs(buffer_text(&text), stderr);
        fatal("after %s, node %u of b%u breaks the rule that %s", checker->pass, node->id,
              node->block->id, rule);
    }
}

static void check_use(const Checker *checker, const Node *user, const Node *value,
                      const Block *block, uint32_t place) {
    if (!value->block) {
        require(checker, value->operation <= IR_THREAD, user, "only constants are in no block");
        return;
    }
    uint32_t defined = checker->places[value->id];
    require(checker, defined && value->kind != KIND_UNSET, user, "inputs are values in the graph");
    require(checker, value->block == block ? defined < place : block_dominates(value->block, block),
            user, "definitions dominate their uses");
}

static void check_node(const Checker *checker, const Node *node) {
    if (node->operation == IR_MOVE) {
        return;
    }
    uint32_t place = checker->places[node->id];
    for (unsigned i = 0; i < node->input_count; i++) {
        check_use(checker, node, node->inputs[i], node->block, place);
    }
    require(checker,
            node->order == ORDER_PLAIN || node->operation == IR_FENCE || node->alias == ALIAS_RAW,
            node, "ordered accesses are never merged or moved");
    bool leaves =
        node_has(node, STOPS) || node->operation == IR_GUARD || node->operation == IR_TRAP;
    require(checker, leaves == (node->state != NULL) || node->operation == IR_TICK, node,
            "safepoints and traps have a state");
    for (const State *state = node->state; state; state = state->caller) {
        for (unsigned i = 0; i < state->count; i++) {
            if (state->values[i]) {
                check_use(checker, node, state->values[i], node->block, place);
            }
        }
    }
}

static void check_phi(const Checker *checker, const Node *phi) {
    const BlockList *predecessors = &phi->block->predecessors;
    require(checker, phi->input_count == predecessors->count, phi, "phis match their block");
    for (unsigned i = 0; i < phi->input_count; i++) {
        require(checker, phi->inputs[i]->kind == phi->kind, phi, "phis merge one kind");
        check_use(checker, phi, phi->inputs[i], predecessors->items[i], UINT32_MAX);
    }
}

static void check_edges(const Checker *checker, const Block *block) {
    VECTOR_EACH (successor, &block->successors) {
        unsigned links = 0;
        VECTOR_EACH (predecessor, &(*successor)->predecessors) {
            links += *predecessor == block;
        }
        require(checker, links == 1, block->end, "edges are listed at both ends");
        require(checker, block->successors.count == 1 || (*successor)->predecessors.count == 1,
                block->end, "no edge is critical");
    }
}

void graph_check(Graph *graph, const char *pass) {
    Checker checker = {graph, pass, ARENA_ARRAY(&graph->arena, uint32_t, graph->node_count)};
    VECTOR_EACH (block, &graph->blocks) {
        uint32_t place = 1;
        VECTOR_EACH (phi, &(*block)->phis) {
            checker.places[(*phi)->id] = place;
        }
        VECTOR_EACH (node, &(*block)->nodes) {
            checker.places[(*node)->id] = ++place;
        }
        INVARIANT((*block)->end);
        checker.places[(*block)->end->id] = ++place;
    }
    VECTOR_EACH (block, &graph->blocks) {
        check_edges(&checker, *block);
        VECTOR_EACH (phi, &(*block)->phis) {
            check_phi(&checker, *phi);
        }
        VECTOR_EACH (node, &(*block)->nodes) {
            check_node(&checker, *node);
        }
        check_node(&checker, (*block)->end);
    }
}
