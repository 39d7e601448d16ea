/* An inlined predicate merges 0 and 1 only for its caller to branch on the result. This sends each
   way straight to where that branch would take it. Needs the counts of uses. */
#include "vm/jit/ir/facts.h"
#include "vm/jit/passes/passes.h"

static bool branches_on_its_phi(const Block *block) {
    const Node *end = block->end;
    return block->phis.count == 1 && !block->nodes.count && end->operation == IR_BRANCH &&
           end->inputs[0] == block->phis.items[0] && end->inputs[0]->uses == 1 &&
           end->inputs[0]->kind == KIND_INT && node_is_constant(end->inputs[1]) &&
           !(block->loop && block->loop->header == block);
}

/* Gives a successor a block of its own before it, so that it can have other predecessors. */
static void split_edge(Graph *graph, Block *block, unsigned index) {
    Block *successor = block->successors.items[index];
    Block *edge = block_new(graph, successor->frequency * 0.5F);
    edge->loop = successor->loop;
    block_append(graph, edge, node_new(graph, IR_GOTO, KIND_UNSET, 0, NULL));
    VECTOR_PUSH_IN(&graph->arena, &edge->predecessors, block);
    VECTOR_PUSH_IN(&graph->arena, &edge->successors, successor);
    block->successors.items[index] = successor->predecessors.items[0] = edge;
}

/* Adds to `order` what is left of the block. */
static void thread_jumps(Graph *graph, Block *block, BlockList *order) {
    Node *phi = block->phis.items[0];
    Block *targets[] = {block->successors.items[0], block->successors.items[1]};
    unsigned kept = 0;
    for (unsigned i = 0; i < phi->input_count; i++) {
        Block *predecessor = block->predecessors.items[i];
        Node *proof;
        Test test = {block->end->condition, phi->inputs[i], block->end->inputs[1]};
        Verdict verdict =
            node_is_constant(test.left) ? facts_decide(test, predecessor, &proof) : VERDICT_UNKNOWN;
        if (verdict == VERDICT_UNKNOWN) {
            block->predecessors.items[kept] = predecessor;
            phi->inputs[kept++] = phi->inputs[i];
        } else {
            predecessor->successors.count = 0;
            block_link(graph, predecessor, targets[verdict == VERDICT_FALSE]);
        }
    }
    phi->input_count = block->predecessors.count = kept;
    if (kept) {
        VECTOR_PUSH_IN(&graph->arena, order, block);
    }
    for (unsigned i = 0; i < 2; i++) {
        if (!kept) {
            VECTOR_SWAP_REMOVE(&targets[i]->predecessors, 0);
        } else if (targets[i]->predecessors.count > 1) {
            split_edge(graph, block, i);
            VECTOR_PUSH_IN(&graph->arena, order, block->successors.items[i]);
        }
    }
}

/* Whether both successors would still be reached. */
static bool has_both_outcomes(const Block *block) {
    const Node *phi = block->phis.items[0];
    bool seen[3] = {0};
    for (unsigned i = 0; i < phi->input_count; i++) {
        Node *proof;
        Test test = {block->end->condition, phi->inputs[i], block->end->inputs[1]};
        seen[node_is_constant(test.left) ? facts_decide(test, block, &proof) : VERDICT_UNKNOWN] =
            true;
    }
    return seen[VERDICT_UNKNOWN] + seen[VERDICT_TRUE] + seen[VERDICT_FALSE] >= 2;
}

void pass_threading(Graph *graph) {
    BlockList order = {0};
    bool changed = false;
    for (size_t i = 0, count = graph->blocks.count; i < count; i++) {
        Block *block = graph->blocks.items[i];
        if (branches_on_its_phi(block) && has_both_outcomes(block)) {
            thread_jumps(graph, block, &order);
            changed = true;
        } else {
            VECTOR_PUSH_IN(&graph->arena, &order, block);
        }
    }
    graph->blocks = order;
    if (changed) {
        graph_find_dominators(graph);
    }
}
