/* Arithmetic and bit operations. */
#include <math.h>

#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/runtime/java_math.h"

EXPANDER(operation) {
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    *result = build_pure(builder, (Node){.operation = detail,
                                         .kind = kind_of_type(call->result),
                                         .input_count = count,
                                         .inputs = inputs});
    return true;
}

/* The instruction gives other NaNs than the library's code, which the interpreter runs so that
   breakpoints in StrictMath are hit. */
EXPANDER(rounding) {
    Node *value = call->arguments[0];
    build_guard(builder, (Test){IF_EQUAL, value, value}, REASON_INTRINSIC);
    *result = build_pure(builder, (Node){.operation = IR_ROUND,
                                         .kind = KIND_DOUBLE,
                                         .bits = detail,
                                         .input_count = 1,
                                         .inputs = &value});
    return true;
}

EXPANDER(extreme) {
    Node *first = call->arguments[0];
    Node *second = call->arguments[1];
    *result = build_select(builder, (Test){detail, first, second}, first, second);
    return true;
}

EXPANDER(magnitude) {
    Node *value = call->arguments[0];
    Test negative = {IF_LESS, value, constant_new(builder->graph, value->kind, 0)};
    *result = kind_is_floating(value->kind)
                  ? build_unary(builder, IR_ABSOLUTE, value->kind, value)
                  : build_select(builder, negative,
                                 build_unary(builder, IR_NEGATE, value->kind, value), value);
    return true;
}

/* A square is a product in java_pow too. */
EXPANDER(power) {
    Node *base = call->arguments[0];
    if (node_is_number(call->arguments[2], (Value){.d = 2}.j)) {
        *result = build_binary(builder, IR_MULTIPLY, base, base);
        return true;
    }
    return expand_plain_routine(builder, call, (intptr_t)java_pow, result);
}

/* Of longs. With a constant factor the checks are ranges, which a loop can make once. */
EXPANDER(exact_product) {
    Node *left = call->arguments[0];
    Node *right = call->arguments[2];
    Node *factor = node_is_constant(left) ? left : right;
    Node *other = factor == left ? right : left;
    Node *product = build_binary(builder, IR_MULTIPLY, left, right);
    if (node_is_constant(factor) && factor->bits > 0) {
        Node *least = long_constant(builder, INT64_MIN / factor->bits);
        Node *greatest = long_constant(builder, INT64_MAX / factor->bits);
        build_guard(builder, (Test){IF_GREATER_EQUAL, other, least}, REASON_INTRINSIC);
        build_guard(builder, (Test){IF_LESS_EQUAL, other, greatest}, REASON_INTRINSIC);
    } else {
        Node *sign = build_binary(builder, IR_SHIFT_RIGHT, product, int_constant(builder, 63));
        Node *high = build_binary(builder, IR_MULTIPLY_HIGH, left, right);
        build_guard(builder, (Test){IF_EQUAL, high, sign}, REASON_INTRINSIC);
    }
    *result = product;
    return true;
}

EXPANDER(check_index) {
    Node *length = call->arguments[1];
    build_guard(builder, (Test){IF_GREATER_EQUAL, length, int_constant(builder, 0)},
                REASON_INTRINSIC);
    build_guard(builder, (Test){IF_BELOW, call->arguments[0], length}, REASON_INTRINSIC);
    *result = call->arguments[0];
    return true;
}
