/* Makes the ticks of a recording's clock cheap. The builder gives each tick a state, with which it
   traps if an alarm is within CLOCK_MARGIN. Once one has passed that test, so many more cannot
   reach the alarm. They need neither test nor state, and so keep no value alive and hinder no pass.

   The *credit* at a place is how many such ticks are safe there. A call uses it all, as the callee
   may tick or set an alarm. The other safepoints deoptimise if they have brought an alarm near.

   Needs the loops. In a plain run there are no ticks. */
#include "vm/jit/passes/passes.h"
#include "vm/outside/clock.h"

/* What every way into a loop's header leaves for the next iteration. */
enum { LOOP_CREDIT = CLOCK_MARGIN / 2 };

static unsigned credit_at_entry(const Block *block, const unsigned *credits) {
    if (is_loop_header(block)) {
        return LOOP_CREDIT;
    }
    unsigned credit = block->predecessors.count ? CLOCK_MARGIN : 0;
    VECTOR_EACH (predecessor, &block->predecessors) {
        credit = SMALLER(credit, credits[(*predecessor)->id]);
    }
    return credit;
}

static unsigned drop_tests(const Block *block, unsigned credit) {
    VECTOR_EACH (place, &block->nodes) {
        Node *node = *place;
        if (node_has(node, CALLS)) {
            credit = 0;
        } else if (node->operation == IR_TICK) {
            unsigned count = node->inputs[0]->bits;
            bool is_covered = credit >= count + (node->enters_loop ? LOOP_CREDIT : 0);
            node->state = is_covered ? NULL : node->state;
            credit = is_covered ? credit - count : CLOCK_MARGIN;
        }
    }
    return credit;
}

/* Whether nothing in the node can read the clock or leave the code. */
static bool ignores_clock(const Node *node) {
    return !node->state && !node_has(node, CALLS);
}

/* Adds each tick without a test to the next one, where nothing between them can tell. */
static void merge_ticks(Graph *graph, Block *block) {
    size_t kept = 0;
    Node *open = NULL; /* the tick that is still to be placed */
    VECTOR_EACH (place, &block->nodes) {
        Node *node = *place;
        if (open && node->operation == IR_TICK) {
            node->inputs[0] =
                constant_new(graph, KIND_LONG, open->inputs[0]->bits + node->inputs[0]->bits);
            open = NULL;
        } else if (open && !ignores_clock(node)) {
            block->nodes.items[kept++] = open;
            open = NULL;
        }
        if (node->operation != IR_TICK || node->state) {
            block->nodes.items[kept++] = node;
        } else if (node->inputs[0]->bits) {
            open = node;
        }
    }
    if (open) {
        block->nodes.items[kept++] = open;
    }
    block->nodes.count = kept;
}

void pass_ticks(Graph *graph) {
    if (!is_deterministic()) {
        return;
    }
    unsigned *credits = ARENA_ARRAY(&graph->arena, unsigned, graph->block_count);
    VECTOR_EACH (block, &graph->blocks) {
        credits[(*block)->id] = drop_tests(*block, credit_at_entry(*block, credits));
        merge_ticks(graph, *block);
    }
}
