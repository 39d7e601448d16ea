/* Arithmetic and bit operations. */
#include <math.h>

#include "vm/jdk/jni/binding.h"
#include "vm/jdk/math_functions.h"
#include "vm/jit/front/intrinsics/rows.h"

INTRINSIC(operation) {
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    *result = build_pure(builder, (Node){.operation = detail,
                                         .kind = kind_of_type(call->result),
                                         .input_count = count,
                                         .inputs = inputs});
    return true;
}

INTRINSIC(rounding) {
    *result = build_pure(builder, (Node){.operation = IR_ROUND,
                                         .kind = KIND_DOUBLE,
                                         .bits = detail,
                                         .input_count = 1,
                                         .inputs = (Node *[]){call->arguments[0]}});
    return true;
}

INTRINSIC(extreme) {
    Node *first = call->arguments[0];
    Node *second = call->arguments[1];
    *result = build_select(builder, (Test){detail, first, second}, first, second);
    return true;
}

INTRINSIC(magnitude) {
    Node *value = call->arguments[0];
    Test negative = {IF_LESS, value, constant_new(builder->graph, value->kind, 0)};
    *result = kind_is_floating(value->kind)
                  ? build_unary(builder, IR_ABSOLUTE, value->kind, value)
                  : build_select(builder, negative,
                                 build_unary(builder, IR_NEGATE, value->kind, value), value);
    return true;
}

static void *bound_function(const Method *method) {
    const NativeBinding *binding = __atomic_load_n(&method->native, __ATOMIC_ACQUIRE);
    return binding ? binding->function : NULL;
}

/* StrictMath's JNI functions use neither their environment nor their class, and their arguments
   travel in other registers than those two. */
INTRINSIC(strict_function) {
    void *function = call->method->body ? NULL : bound_function(call->method);
    return function && plain_routine(builder, call, (intptr_t)function, result);
}

INTRINSIC(power) {
    Node *base = call->arguments[0];
    if (node_is_number(call->arguments[2], (Value){.d = 2}.j)) {
        *result = build_binary(builder, IR_MULTIPLY, base, base);
        return true;
    }
    return plain_routine(builder, call, (intptr_t)java_pow, result);
}

INTRINSIC(check_index) {
    Node *length = call->arguments[1];
    build_guard(builder, (Test){IF_GREATER_EQUAL, length, int_constant(builder, 0)},
                REASON_INTRINSIC);
    build_guard(builder, (Test){IF_BELOW, call->arguments[0], length}, REASON_INTRINSIC);
    *result = call->arguments[0];
    return true;
}

#define BIT_OPERATIONS                                                 \
    {"numberOfLeadingZeros", NULL, operation, IR_LEADING_ZEROS},       \
        {"numberOfTrailingZeros", NULL, operation, IR_TRAILING_ZEROS}, \
        {"bitCount", NULL, operation, IR_BIT_COUNT}, {                 \
        "reverseBytes", NULL, operation, IR_REVERSE_BYTES              \
    }

// clang-format off
const IntrinsicClass number_intrinsics[] = {
    {"java/lang/Math", ROWS(
        {"min", "(II)", extreme, IF_LESS},
        {"min", "(FF)", operation, IR_MINIMUM},
        {"min", "(DD)", operation, IR_MINIMUM},
        {"max", "(II)", extreme, IF_GREATER},
        {"max", "(FF)", operation, IR_MAXIMUM},
        {"max", "(DD)", operation, IR_MAXIMUM},
        {"abs", NULL, magnitude, 0},
        {"sqrt", NULL, operation, IR_SQUARE_ROOT},
        {"fma", NULL, operation, IR_FUSED_MULTIPLY_ADD},
        {"multiplyHigh", NULL, operation, IR_MULTIPLY_HIGH},
        {"floor", NULL, rounding, ROUND_DOWN},
        {"ceil", NULL, rounding, ROUND_UP},
        {"rint", NULL, rounding, ROUND_TO_EVEN},
        {"sin", NULL, plain_routine, ROUTINE(java_sin)},
        {"cos", NULL, plain_routine, ROUTINE(java_cos)},
        {"tan", NULL, plain_routine, ROUTINE(java_tan)},
        {"exp", NULL, plain_routine, ROUTINE(exp)},
        {"log", NULL, plain_routine, ROUTINE(log)},
        {"log10", NULL, plain_routine, ROUTINE(log10)},
        {"pow", NULL, power, 0})},
    {"java/lang/StrictMath", ROWS(
        {"sqrt", NULL, operation, IR_SQUARE_ROOT},
        {NULL, NULL, strict_function, 0})},
    {"java/lang/Integer", ROWS(BIT_OPERATIONS)},
    {"java/lang/Long", ROWS(BIT_OPERATIONS)},
    {"java/lang/Float", ROWS(
        {"floatToRawIntBits", NULL, operation, IR_REINTERPRET},
        {"intBitsToFloat", NULL, operation, IR_REINTERPRET})},
    {"java/lang/Double", ROWS(
        {"doubleToRawLongBits", NULL, operation, IR_REINTERPRET},
        {"longBitsToDouble", NULL, operation, IR_REINTERPRET})},
    {"jdk/internal/util/Preconditions", ROWS(
        {"checkIndex", "(II", check_index, 0})},
    {0},
};
// clang-format on
