/* Starts a loop that does nothing at its last iteration. That one still runs, so every slot ends
   with the value that the interpreter would give it. A loop does nothing if it has no effect, and
   no iteration computes from what an earlier one has left, apart from the counter.

   It comes after `hoisting`, which takes the checks out. A recording's ticks count as effects. */
#include "vm/jit/ir/fold.h"
#include "vm/jit/passes/counted.h"

static bool reads_earlier_iteration(const Node *node, const Node *counter) {
    for (unsigned i = 0; i < node->input_count; i++) {
        const Node *input = node->inputs[i];
        if (input != counter && input->operation == IR_PHI && input->block == counter->block) {
            return true;
        }
    }
    return false;
}

static bool is_idle(const Node *node, const Node *counter) {
    bool is_plain_load = node->operation == IR_LOAD && node->alias != ALIAS_RAW;
    return (node_has(node, PURE) || is_plain_load || node->operation == IR_POLL) &&
           !reads_earlier_iteration(node, counter);
}

static bool does_nothing(const Loop *loop, const Node *counter) {
    VECTOR_EACH (block, &loop->blocks) {
        VECTOR_EACH (phi, &(*block)->phis) {
            if (reads_earlier_iteration(*phi, counter)) {
                return false;
            }
        }
        VECTOR_EACH (node, &(*block)->nodes) {
            if (!is_idle(*node, counter)) {
                return false;
            }
        }
    }
    return true;
}

static void skip_to_last(Graph *graph, const Loop *loop, CountedLoop counted) {
    Block *preheader = loop_preheader(loop);
    Node *first = counted.counter->inputs[0];
    Node *last = fold_binary(graph, preheader, IR_ADD, counted.limit,
                             constant_new(graph, first->kind, -counted.stride));
    Node *inputs[] = {first, counted.limit, last, first};
    counted.counter->inputs[0] = fold(graph, preheader,
                                      (Node){.operation = IR_SELECT,
                                             .kind = first->kind,
                                             .condition = counted.stride > 0 ? IF_LESS : IF_GREATER,
                                             .input_count = COUNT_OF(inputs),
                                             .inputs = inputs});
}

void pass_empty_loops(Graph *graph) {
    VECTOR_EACH (loop, &graph->loops) {
        CountedLoop counted = counted_loop_of(*loop);
        if (counted.counter && does_nothing(*loop, counted.counter)) {
            skip_to_last(graph, *loop, counted);
        }
    }
}
