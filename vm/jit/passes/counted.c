#include "vm/jit/passes/counted.h"

static const Block *skip_empty(const Block *block) {
    return !block->nodes.count && block->end->operation == IR_GOTO ? block->successors.items[0]
                                                                   : NULL;
}

/* A branch makes no difference once hoisting has emptied both its arms. */
static bool runs_straight_on(const Block *block) {
    if (block->end->operation != IR_BRANCH) {
        return block->end->operation == IR_GOTO;
    }
    const Block *join = skip_empty(block->successors.items[0]);
    return join && join == skip_empty(block->successors.items[1]) && !join->phis.count &&
           join->loop == block->loop;
}

static bool is_straight(const Loop *loop) {
    VECTOR_EACH (block, &loop->blocks) {
        if ((*block)->loop != loop || (*block != loop->header && !runs_straight_on(*block))) {
            return false;
        }
    }
    return loop->header->predecessors.count == 2 && loop->header->end->operation == IR_BRANCH;
}

CountedLoop counted_loop_of(const Loop *loop) {
    const Block *header = loop->header;
    if (!is_straight(loop) || loop_contains(loop, header->successors.items[0]) ==
                                  loop_contains(loop, header->successors.items[1])) {
        return (CountedLoop){0};
    }
    Test stays = loop_contains(loop, header->successors.items[0])
                     ? test_of(header->end)
                     : test_negate(test_of(header->end));
    Node *counter = stays.left;
    if (counter->operation != IR_PHI || counter->block != header ||
        kind_is_floating(counter->kind) || loop_contains(loop, stays.right->block)) {
        return (CountedLoop){0};
    }
    int stride = stays.condition == IF_LESS ? 1 : stays.condition == IF_GREATER ? -1 : 0;
    const Node *next = counter->inputs[1];
    bool counts = stride && next->operation == IR_ADD && next->inputs[0] == counter &&
                  node_is_number(next->inputs[1], stride);
    return counts ? (CountedLoop){counter, stays.right, stride} : (CountedLoop){0};
}
