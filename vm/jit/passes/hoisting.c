/* Moves what does not change in a loop to its preheader, inner loops first.

   A guard that moves is a bet, as the loop might never have reached it. It takes the state at the
   loop's entry, and if it fails, the next compilation leaves that loop's guards where they are. */
#include <string.h>

#include "vm/jit/ir/facts.h"
#include "vm/jit/ir/numbering.h"
#include "vm/jit/passes/passes.h"

/* Whether the node may rely on a test of its object that is still inside the loop. */
static bool is_pinned(const Loop *loop, const Node *node) {
    for (const Node *fact = node->inputs[0]->facts; fact; fact = fact->next_fact) {
        if (fact->id < node->id && loop_contains(loop, fact->block) &&
            block_dominates(fact->block, node->block)) {
            return true;
        }
    }
    return node->bounds && loop_contains(loop, node->bounds->block);
}

static bool can_move(const Loop *loop, const Node *node) {
    for (unsigned i = 0; i < node->input_count; i++) {
        if (loop_contains(loop, node->inputs[i]->block)) {
            return false;
        }
    }
    switch (node->operation) {
    case IR_GUARD:
        return loop->may_hoist_guards && (!node->non_null_input || !is_pinned(loop, node));
    case IR_LOAD:
        return node->alias != ALIAS_RAW && !(loop->written >> node->alias & 1) &&
               !is_pinned(loop, node);
    case IR_DIVIDE:
    case IR_REMAINDER:
        return kind_is_floating(node->kind);
    case IR_SELECT:
        return node->condition < IF_EXACTLY;
    default:
        return node_has(node, PURE);
    }
}

static void move_guard(Graph *graph, const Loop *loop, Node *guard) {
    Block *preheader = loop_preheader(loop);
    Node *proof;
    if (facts_decide(test_of(guard), preheader, &proof) == VERDICT_TRUE) {
        guard->block = preheader;
        return;
    }
    guard->state = loop->entry_state;
    guard->reason = REASON_HOISTED;
    guard->sequel = SEQUEL_EXECUTE;
    block_append(graph, preheader, guard);
}

static void move_value(Graph *graph, const Loop *loop, Node *node) {
    Block *preheader = loop_preheader(loop);
    numbering_remove(graph, node);
    if (node->operation == IR_LOAD) {
        node->epoch = loop->entry_memory.epochs[node->alias];
    }
    Node *same = numbering_find(graph, node, preheader);
    if (!same) {
        block_append(graph, preheader, node);
        numbering_add(graph, node);
        return;
    }
    node->replacement = same;
    while (node->facts) {
        Node *fact = node->facts;
        node->facts = fact->next_fact;
        fact->inputs[0] = same;
        facts_add(fact);
    }
}

static void resolve_inputs(Graph *graph, Node *node) {
    for (unsigned i = 0; i < node->input_count; i++) {
        if (node->inputs[i]->replacement) {
            numbering_remove(graph, node);
            node->inputs[i] = node_resolve(node->inputs[i]);
        }
    }
}

static void hoist_from(Graph *graph, const Loop *loop, Block *block) {
    bool common = is_common_in(loop, block) && block->loop == loop;
    size_t kept = 0;
    VECTOR_EACH (node, &block->nodes) {
        resolve_inputs(graph, *node);
        if (!common || !can_move(loop, *node)) {
            block->nodes.items[kept++] = *node;
        } else if ((*node)->operation == IR_GUARD) {
            move_guard(graph, loop, *node);
        } else {
            move_value(graph, loop, *node);
        }
    }
    block->nodes.count = kept;
    resolve_inputs(graph, block->end);
}

/* The builder's numbers are stale wherever a phi has gone. */
static void renumber(Graph *graph) {
    memset(graph->buckets, 0, (graph->bucket_mask + 1) * sizeof(Node *));
    VECTOR_EACH (block, &graph->blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            if (node_has(*node, PURE) ||
                ((*node)->operation == IR_LOAD && (*node)->alias != ALIAS_RAW)) {
                numbering_add(graph, *node);
            }
        }
    }
}

void pass_hoisting(Graph *graph) {
    if (!graph->loops.count) {
        return;
    }
    renumber(graph);
    for (size_t i = graph->loops.count; i-- > 0;) {
        Loop *loop = graph->loops.items[i];
        VECTOR_EACH (block, &loop->blocks) {
            hoist_from(graph, loop, *block);
        }
        if (loop->may_prove_ranges) {
            remove_range_checks(graph, loop);
        }
    }
    graph_apply_replacements(graph);
}
