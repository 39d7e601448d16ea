#include "vm/jit/passes/linear.h"

#include "vm/jit/ir/fold.h"

/* Of operations: enough for an element of a member of an element. */
enum { DEPTH = 5 };

static bool is_counter(const LoopCounter *counter, const Node *node) {
    return (node->operation == IR_CONVERT ? node->inputs[0] : node) == counter->phi;
}

Node *linear_offset(const LoopCounter *counter, Node *index) {
    if (index == counter->phi) {
        return constant_new(counter->graph, KIND_INT, 0);
    }
    if (index->operation != IR_ADD && index->operation != IR_SUBTRACT) {
        return NULL;
    }
    unsigned varying =
        index->operation == IR_ADD && !loop_contains(counter->loop, index->inputs[0]->block);
    Node *fixed = index->inputs[1 - varying];
    Node *offset =
        loop_contains(counter->loop, fixed->block) || !loop_contains(counter->loop, index->block)
            ? NULL
            : linear_offset(counter, index->inputs[varying]);
    return offset ? fold_binary(counter->graph, loop_preheader(counter->loop), index->operation,
                                offset, fixed)
                  : NULL;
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
