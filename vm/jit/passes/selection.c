/* Turns a branch that only chooses between values into conditional moves, where the profile says
   that the processor would often guess it wrong. */
#include "vm/jit/passes/passes.h"

/* Both arms now always run, and each phi is a conditional move. More would cost what a wrong guess
 * does. */
enum { MOST_PHIS = 2, MOST_ARM_NODES = 2 };

/* Of the rarer way. A branch that is more lopsided is guessed well enough to beat the moves. */
static const float least_share = 0.12F;

static bool is_cheap_arm(const Block *arm) {
    if (arm->end->operation != IR_GOTO || arm->predecessors.count != 1 ||
        arm->nodes.count > MOST_ARM_NODES) {
        return false;
    }
    VECTOR_EACH (node, &arm->nodes) {
        if (!node_is_total(*node) || kind_is_floating((*node)->kind) ||
            (*node)->operation == IR_SELECT) {
            return false;
        }
    }
    return true;
}

/* The block where the branch's two ways meet, if it is worth removing. */
static Block *diamond_end(const Block *block) {
    if (block->end->operation != IR_BRANCH || block->end->condition >= IF_INSTANCE ||
        kind_is_floating(block->end->inputs[0]->kind)) {
        return NULL;
    }
    Block *first = block->successors.items[0];
    Block *second = block->successors.items[1];
    if (!is_cheap_arm(first) || !is_cheap_arm(second)) {
        return NULL;
    }
    Block *merge = first->successors.items[0];
    if (merge != second->successors.items[0] || merge->predecessors.count != 2 ||
        merge->phis.count > MOST_PHIS) {
        return NULL;
    }
    bool constants = true;
    VECTOR_EACH (phi, &merge->phis) {
        if (kind_is_floating((*phi)->kind)) {
            return NULL;
        }
        constants &= node_is_constant((*phi)->inputs[0]) && node_is_constant((*phi)->inputs[1]);
    }
    bool balanced = SMALLER(first->frequency, second->frequency) >= block->frequency * least_share;
    return constants || balanced ? merge : NULL;
}

static void flatten(Graph *graph, Block *block, Block *merge) {
    Node *branch = block->end;
    VECTOR_EACH (arm, &block->successors) {
        VECTOR_EACH (node, &(*arm)->nodes) {
            block_append(graph, block, *node);
        }
        (*arm)->end = NULL;
    }
    unsigned if_true = block_predecessor_index(merge, block->successors.items[0]);
    VECTOR_EACH (phi, &merge->phis) {
        Node *select = node_new(graph, IR_SELECT, (*phi)->kind,
                                INPUTS(branch->inputs[0], branch->inputs[1],
                                       (*phi)->inputs[if_true], (*phi)->inputs[1 - if_true]));
        select->condition = branch->condition;
        select->bci = branch->bci;
        block_append(graph, block, select);
        (*phi)->replacement = select;
    }
    block->successors.count = merge->predecessors.count = 0;
    block_append(graph, block, node_new(graph, IR_GOTO, KIND_UNSET, 0, NULL));
    block_link(graph, block, merge);
}

void pass_selection(Graph *graph) {
    size_t kept = 0;
    VECTOR_EACH (block, &graph->blocks) {
        if ((*block)->end) {
            Block *merge = diamond_end(*block);
            if (merge) {
                flatten(graph, *block, merge);
            }
            graph->blocks.items[kept++] = *block;
        }
    }
    if (kept < graph->blocks.count) {
        graph->blocks.count = kept;
        graph_apply_replacements(graph);
    }
}
