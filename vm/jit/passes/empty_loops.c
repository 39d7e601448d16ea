/* Starts a loop that does nothing at its last iteration. That one still runs, so every slot ends
   with the value that the interpreter would give it. A loop does nothing if it has no effect, and
   no iteration computes from what an earlier one has left, apart from integers that change by a
   fixed step.

   It comes after `hoisting`, which takes the checks out. A recording's ticks count as effects. */
#include "vm/jit/ir/fold.h"
#include "vm/jit/passes/counted.h"

/* What each iteration adds to a phi of the header; NULL unless that is a fixed integer. */
static Node *step_of(const Node *phi) {
    const Node *next = phi->inputs[1];
    if (next->operation != IR_ADD || kind_is_floating(phi->kind) ||
        (next->inputs[0] != phi && next->inputs[1] != phi)) {
        return NULL;
    }
    Node *step = next->inputs[next->inputs[0] == phi];
    return loop_contains(phi->block->loop, step->block) ? NULL : step;
}

static bool reads_earlier_iteration(const Node *node, const Block *header) {
    for (unsigned i = 0; i < node->input_count; i++) {
        const Node *input = node->inputs[i];
        if (input->operation == IR_PHI && input->block == header && !step_of(input)) {
            return true;
        }
    }
    return false;
}

static bool is_idle(const Node *node, const Block *header) {
    bool is_plain_load = node->operation == IR_LOAD && node->alias != ALIAS_RAW;
    return (node_has(node, PURE) || is_plain_load || node->operation == IR_POLL) &&
           !reads_earlier_iteration(node, header);
}

static bool does_nothing(const Loop *loop) {
    VECTOR_EACH (block, &loop->blocks) {
        VECTOR_EACH (phi, &(*block)->phis) {
            if (reads_earlier_iteration(*phi, loop->header)) {
                return false;
            }
        }
        VECTOR_EACH (node, &(*block)->nodes) {
            if (!is_idle(*node, loop->header)) {
                return false;
            }
        }
    }
    return true;
}

static Node *converted(Graph *graph, Block *block, Node *value, Kind kind) {
    return value->kind == kind ? value : fold_unary(graph, block, IR_CONVERT, kind, value);
}

/* A long, modulo 2^64: all iterations but the last. */
static Node *count_skipped(Graph *graph, Block *preheader, CountedLoop counted) {
    Node *first = converted(graph, preheader, counted.counter->inputs[0], KIND_LONG);
    Node *limit = converted(graph, preheader, counted.limit, KIND_LONG);
    Node *low = counted.stride > 0 ? first : limit;
    Node *high = counted.stride > 0 ? limit : first;
    Node *all = fold_binary(graph, preheader, IR_SUBTRACT, high, low);
    Node *inputs[] = {
        low, high, fold_binary(graph, preheader, IR_ADD, all, constant_new(graph, KIND_LONG, -1)),
        constant_new(graph, KIND_LONG, 0)};
    return fold(graph, preheader,
                (Node){.operation = IR_SELECT,
                       .kind = KIND_LONG,
                       .condition = IF_LESS,
                       .input_count = COUNT_OF(inputs),
                       .inputs = inputs});
}

static void skip_to_last(Graph *graph, const Loop *loop, CountedLoop counted) {
    Block *preheader = loop_preheader(loop);
    Node *skipped = count_skipped(graph, preheader, counted);
    VECTOR_EACH (phi, &loop->header->phis) {
        Node *step = step_of(*phi);
        if (step) {
            Node *change = fold_binary(graph, preheader, IR_MULTIPLY,
                                       converted(graph, preheader, skipped, step->kind), step);
            (*phi)->inputs[0] = fold_binary(graph, preheader, IR_ADD, (*phi)->inputs[0], change);
        }
    }
}

void pass_empty_loops(Graph *graph) {
    VECTOR_EACH (loop, &graph->loops) {
        CountedLoop counted = counted_loop_of(*loop);
        if (counted.counter && does_nothing(*loop)) {
            skip_to_last(graph, *loop, counted);
        }
    }
}
