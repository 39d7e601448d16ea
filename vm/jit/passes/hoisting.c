/* Moves what does not change in a loop to its preheader, inner loops first.

   A guard that moves is a bet, as the loop might never have reached it. It takes the state at the
   loop's entry, and if it fails, the next compilation leaves that loop's guards where they are.
   A load moves only if premises.c finds it safe at the preheader. */
#include "vm/jit/ir/facts.h"
#include "vm/jit/ir/fold.h"
#include "vm/jit/ir/numbering.h"
#include "vm/jit/passes/passes.h"

static bool is_invariant(const Loop *loop, const Node *node) {
    for (unsigned i = 0; i < node->input_count; i++) {
        if (loop_contains(loop, node->inputs[i]->block)) {
            return false;
        }
    }
    return true;
}

/* The comparison of invariants that alone leads to the block, or NULL. */
static const Node *invariant_branch_to(const Loop *loop, const Block *block) {
    const Node *end = block->predecessors.count == 1 ? block->predecessors.items[0]->end : NULL;
    bool compares = end && end->operation == IR_BRANCH && end->condition < IF_INSTANCE &&
                    !kind_is_floating(end->inputs[0]->kind);
    return compares && is_invariant(loop, end) ? end : NULL;
}

/* Tests an equality before the loop only if the branch will lead to it. A memory segment's owner is
   tested only if it has one, so a plain bet would be lost on every shared segment. */
static void require_if_reached(Graph *graph, const Loop *loop, const Node *branch,
                               const Node *guard) {
    Node *right = guard->inputs[1];
    bool on_true = guard->block == branch->block->successors.items[0];
    Node *inputs[] = {branch->inputs[0], branch->inputs[1], on_true ? guard->inputs[0] : right,
                      on_true ? right : guard->inputs[0]};
    Node *left = fold(graph, loop_preheader(loop),
                      (Node){.operation = IR_SELECT,
                             .kind = right->kind,
                             .condition = branch->condition,
                             .input_count = COUNT_OF(inputs),
                             .inputs = inputs});
    require_before(graph, loop, (Test){IF_EQUAL, left, right}, REASON_HOISTED);
}

/* Each of these returns false if the node must stay. */

static bool move_guard(Graph *graph, const Loop *loop, Node *guard) {
    Block *preheader = loop_preheader(loop);
    if (facts_prove(test_of(guard), preheader)) {
        guard->block = preheader;
        return true;
    }
    if (!loop->may_hoist_guards ||
        (guard->non_null_input && !facts_of_object(guard->inputs[0], preheader).non_null)) {
        return false;
    }
    const Node *branch = invariant_branch_to(loop, guard->block);
    if (branch && guard->condition == IF_EQUAL && !kind_is_floating(guard->inputs[0]->kind)) {
        require_if_reached(graph, loop, branch, guard);
        return true;
    }
    guard->state = loop->entry_state;
    guard->reason = REASON_HOISTED;
    guard->deopt_mode = DEOPT_REEXECUTE;
    block_append(graph, preheader, guard);
    return true;
}

static bool replace_if_computed(Graph *graph, const Loop *loop, Node *node, uint16_t epoch) {
    Node pattern = *node;
    pattern.epoch = epoch;
    Node *same = numbering_find(graph, &pattern, loop_preheader(loop));
    if (!same) {
        return false;
    }
    numbering_remove(graph, node);
    node->replacement = same;
    while (node->facts) {
        Node *fact = node->facts;
        node->facts = fact->next_fact;
        fact->inputs[0] = same;
        facts_add(fact);
    }
    return true;
}

static bool move_value(Graph *graph, const Loop *loop, Node *node) {
    Block *preheader = loop_preheader(loop);
    bool is_load = node->operation == IR_LOAD;
    uint16_t epoch = is_load ? loop->entry_memory.epochs[node->alias] : 0;
    if (replace_if_computed(graph, loop, node, epoch)) {
        return true;
    }
    if (is_load && !establish_premise(graph, loop, node)) {
        return false;
    }
    if (node->premise == PREMISE_ELEMENT) {
        /* A test in the loop may have told what the array holds. */
        node->class = facts_of_elements(node->inputs[0], preheader);
    }
    numbering_remove(graph, node);
    node->epoch = epoch;
    block_append(graph, preheader, node);
    numbering_add(graph, node);
    return true;
}

static bool move(Graph *graph, const Loop *loop, Node *node) {
    switch (node->operation) {
    case IR_GUARD:
        return move_guard(graph, loop, node);
    case IR_LOAD:
        return node->alias != ALIAS_RAW && !(loop->written >> node->alias & 1) &&
               move_value(graph, loop, node);
    default:
        return node_is_total(node) && move_value(graph, loop, node);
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
        if (!common || !is_invariant(loop, *node) || !move(graph, loop, *node)) {
            block->nodes.items[kept++] = *node;
        }
    }
    block->nodes.count = kept;
    resolve_inputs(graph, block->end);
}

/* The builder's numbers are stale wherever a phi has gone. */
static void renumber(Graph *graph) {
    numbering_keep_constants(graph);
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
        if (loop->may_prove_ranges && pass_is_enabled(PASS_range_checks)) {
            remove_range_checks(graph, loop);
        }
    }
    graph_apply_replacements(graph);
}
