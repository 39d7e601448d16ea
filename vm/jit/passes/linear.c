#include "vm/jit/passes/linear.h"

#include "vm/jit/ir/fold.h"

/* Of operations: enough for an element of a member of an element. */
enum { DEPTH = 5 };

static bool is_counter(const LoopCounter *counter, const Node *node) {
    return (node->operation == IR_CONVERT ? node->inputs[0] : node) == counter->phi;
}

/* An invariant has the slope 0. */
static bool find_slope(const LoopCounter *counter, const Node *node, unsigned depth,
                       int64_t *slope) {
    *slope = is_counter(counter, node);
    if (*slope || !loop_contains(counter->loop, node->block)) {
        return true;
    }
    int64_t left;
    int64_t right;
    bool adds = node->operation == IR_ADD || node->operation == IR_SUBTRACT;
    bool scales = node->operation == IR_MULTIPLY || node->operation == IR_SHIFT_LEFT;
    if (!depth || !(adds || scales) || !find_slope(counter, node->inputs[0], depth - 1, &left)) {
        return false;
    }
    if (adds && find_slope(counter, node->inputs[1], depth - 1, &right)) {
        *slope = node->operation == IR_ADD ? left + right : left - right;
    } else if (scales && node_is_constant(node->inputs[1])) {
        int64_t bits = node->inputs[1]->bits;
        *slope = (int64_t)(node->operation == IR_MULTIPLY ? (uint64_t)left * bits
                                                          : (uint64_t)left << (bits & 63));
    } else {
        return false;
    }
    return *slope > -STEEPEST_SLOPE && *slope < STEEPEST_SLOPE;
}

int64_t linear_slope(const LoopCounter *counter, const Node *value) {
    int64_t slope;
    return value->kind == KIND_LONG && find_slope(counter, value, DEPTH, &slope) ? slope : 0;
}

Node *linear_value_at(const LoopCounter *counter, Node *value, Node *count) {
    if (is_counter(counter, value)) {
        return count;
    }
    if (!loop_contains(counter->loop, value->block)) {
        return value;
    }
    Node *left = linear_value_at(counter, value->inputs[0], count);
    Node *right = linear_value_at(counter, value->inputs[1], count);
    return fold_binary(counter->graph, loop_preheader(counter->loop), value->operation, left,
                       right);
}
