#include "vm/jit/ir/fold.h"

#include "protocol/bytecode/arithmetic.h"
#include "vm/jit/ir/facts.h"
#include "vm/jit/ir/numbering.h"
#include "vm/jit/passes/list.h"

/* Where new nodes go, and the kind of the value being folded. */
typedef struct Folder {
    Graph *graph;
    Block *block;
    Kind kind;
} Folder;

static unsigned width_of(Kind kind) {
    return kind == KIND_LONG ? 64 : 32;
}

static Node *number(const Folder *folder, int64_t bits) {
    return constant_new(folder->graph, folder->kind, bits);
}

static Node *binary(const Folder *folder, Operation operation, Node *left, Node *right) {
    return fold_binary(folder->graph, folder->block, operation, left, right);
}

static Node *shift(const Folder *folder, Operation operation, Node *value, unsigned count) {
    return binary(folder, operation, value, constant_new(folder->graph, KIND_INT, count));
}

static Node *convert(const Folder *folder, Kind kind, Node *value) {
    return fold_unary(folder->graph, folder->block, IR_CONVERT, kind, value);
}

static bool is_power_of_two(int64_t value) {
    return value > 0 && !(value & (value - 1));
}

static bool has_constant(const Node *node, Operation operation) {
    return node->operation == operation && node_is_constant(node->inputs[1]);
}

static Node *evaluate(const Folder *folder, Operation operation, int64_t left, int64_t right) {
    static const IntegerOperator operators[] = {
        [IR_ADD] = INTEGER_ADD,
        [IR_SUBTRACT] = INTEGER_SUBTRACT,
        [IR_MULTIPLY] = INTEGER_MULTIPLY,
        [IR_DIVIDE] = INTEGER_DIVIDE,
        [IR_REMAINDER] = INTEGER_REMAINDER,
        [IR_AND] = INTEGER_AND,
        [IR_OR] = INTEGER_OR,
        [IR_XOR] = INTEGER_XOR,
        [IR_SHIFT_LEFT] = INTEGER_SHIFT_LEFT,
        [IR_SHIFT_RIGHT] = INTEGER_SHIFT_RIGHT,
        [IR_SHIFT_UNSIGNED] = INTEGER_SHIFT_UNSIGNED,
    };
    int64_t result;
    bool has_value =
        operation < COUNT_OF(operators) &&
        integer_evaluate(operators[operation], folder->kind == KIND_LONG, left, right, &result);
    return has_value ? number(folder, result) : NULL;
}

/* What makes a shift or mask round towards zero: 2^logarithm - 1 for a negative number, else 0. */
static Node *rounding_bias(const Folder *folder, Node *dividend, unsigned logarithm) {
    unsigned width = width_of(folder->kind);
    return shift(folder, IR_SHIFT_UNSIGNED, shift(folder, IR_SHIFT_RIGHT, dividend, width - 1),
                 width - logarithm);
}

/* Division by multiplication with a rounded-up reciprocal (Granlund and Montgomery, 1994). */
static Node *divide_by_constant(const Folder *folder, Node *dividend, int64_t divisor) {
    unsigned width = width_of(folder->kind);
    unsigned logarithm = 64 - __builtin_clzll((uint64_t)divisor - 1);
    Node *sign = shift(folder, IR_SHIFT_RIGHT, dividend, width - 1);
    if (is_power_of_two(divisor)) {
        Node *bias = rounding_bias(folder, dividend, logarithm);
        return shift(folder, IR_SHIFT_RIGHT, binary(folder, IR_ADD, dividend, bias), logarithm);
    }
    int64_t reciprocal = (int64_t)(((__uint128_t)1 << (width + logarithm - 1)) / divisor + 1);
    Node *factor = constant_new(folder->graph, KIND_LONG, reciprocal);
    Node *quotient;
    if (folder->kind == KIND_INT) {
        Node *product = binary(folder, IR_MULTIPLY, convert(folder, KIND_LONG, dividend), factor);
        quotient =
            convert(folder, KIND_INT, shift(folder, IR_SHIFT_RIGHT, product, 31 + logarithm));
    } else {
        Node *high = binary(folder, IR_MULTIPLY_HIGH, dividend, factor);
        quotient =
            shift(folder, IR_SHIFT_RIGHT, binary(folder, IR_ADD, high, dividend), logarithm - 1);
    }
    return binary(folder, IR_SUBTRACT, quotient, sign);
}

static Node *remainder_by_power(const Folder *folder, Node *dividend, int64_t divisor) {
    Node *bias = rounding_bias(folder, dividend, __builtin_ctzll(divisor));
    Node *low_bits =
        binary(folder, IR_AND, binary(folder, IR_ADD, dividend, bias), number(folder, divisor - 1));
    return binary(folder, IR_SUBTRACT, low_bits, bias);
}

Node *fold_for_zero_test(Graph *graph, Block *block, Node *value) {
    Node *masked = value->operation == IR_SUBTRACT ? value->inputs[0] : value;
    if (masked == value || !has_constant(masked, IR_AND) ||
        masked->inputs[0]->operation != IR_ADD ||
        masked->inputs[0]->inputs[1] != value->inputs[1] ||
        !has_constant(value->inputs[1], IR_SHIFT_UNSIGNED)) {
        return value;
    }
    Folder folder = {graph, block, value->kind};
    Node *dividend = masked->inputs[0]->inputs[0];
    int64_t divisor = masked->inputs[1]->bits + 1;
    bool is_remainder =
        is_power_of_two(divisor) && remainder_by_power(&folder, dividend, divisor) == value;
    return is_remainder ? binary(&folder, IR_AND, dividend, masked->inputs[1]) : value;
}

/* Whether a multiplication or a shift by a constant has cleared the value's bits of this mask,
   which is one less than a power of two. */
static bool is_aligned(const Node *value, int64_t mask) {
    if (has_constant(value, IR_SHIFT_LEFT)) {
        return !((uint64_t)mask >> (value->inputs[1]->bits & (width_of(value->kind) - 1)));
    }
    return has_constant(value, IR_MULTIPLY) && !(value->inputs[1]->bits & mask);
}

/* The alignment of an element is that of its array, which a loop need test only once. */
static Node *simplify_alignment(const Folder *folder, Node *value, int64_t mask) {
    if (is_aligned(value, mask)) {
        return number(folder, 0);
    }
    for (unsigned i = 0; value->operation == IR_ADD && i < 2; i++) {
        if (is_aligned(value->inputs[i], mask)) {
            return binary(folder, IR_AND, value->inputs[1 - i], number(folder, mask));
        }
    }
    return NULL;
}

static Node *simplify_mask(const Folder *folder, Node *left, int64_t mask) {
    if (mask == 0 || mask == -1) {
        return mask ? left : number(folder, 0);
    }
    if (folder->kind == KIND_INT && is_power_of_two(mask + 1)) {
        Range range = facts_range(left);
        if (range.lowest >= 0 && range.highest <= mask) {
            return left;
        }
    }
    Node *low_bits = is_power_of_two(mask + 1) ? simplify_alignment(folder, left, mask) : NULL;
    if (low_bits) {
        return low_bits;
    }
    return has_constant(left, IR_AND) ? binary(folder, IR_AND, left->inputs[0],
                                               number(folder, mask & left->inputs[1]->bits))
                                      : NULL;
}

static Node *simplify_with_constant(const Folder *folder, Operation operation, Node *left,
                                    Node *right) {
    int64_t value = right->bits;
    switch (operation) {
    case IR_ADD:
        if (has_constant(left, IR_ADD) && left->inputs[0]->operation != IR_PHI) {
            return binary(folder, IR_ADD, left->inputs[0],
                          number(folder, value + left->inputs[1]->bits));
        }
        return value ? NULL : left;
    case IR_SUBTRACT:
        return binary(folder, IR_ADD, left, number(folder, -value));
    case IR_MULTIPLY:
        if (is_power_of_two(value)) {
            return shift(folder, IR_SHIFT_LEFT, left, __builtin_ctzll(value));
        }
        /* A hash waits for its last step, and a shift and a subtraction take less time. */
        if (value > 3 && is_power_of_two(value + 1)) {
            return binary(folder, IR_SUBTRACT,
                          shift(folder, IR_SHIFT_LEFT, left, __builtin_ctzll(value + 1)), left);
        }
        return value ? NULL : right;
    case IR_DIVIDE:
        return value > 1 ? divide_by_constant(folder, left, value) : value == 1 ? left : NULL;
    case IR_REMAINDER:
        if (value <= 0) {
            return NULL;
        }
        if (value > 1 && is_power_of_two(value)) {
            return remainder_by_power(folder, left, value);
        }
        return binary(folder, IR_SUBTRACT, left,
                      binary(folder, IR_MULTIPLY, binary(folder, IR_DIVIDE, left, right), right));
    case IR_AND:
        return simplify_mask(folder, left, value);
    case IR_OR:
    case IR_XOR:
        return value ? NULL : left;
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_UNSIGNED:
        if (operation == IR_SHIFT_RIGHT && folder->kind == KIND_INT && value == 31 &&
            facts_range(left).lowest >= 0) {
            return number(folder, 0);
        }
        return value & (width_of(folder->kind) - 1) ? NULL : left;
    default:
        return NULL;
    }
}

/* x << n | x >>> -n */
static Node *simplify_rotation(const Folder *folder, Node *up, Node *down) {
    if (!has_constant(up, IR_SHIFT_LEFT) || !has_constant(down, IR_SHIFT_UNSIGNED) ||
        up->inputs[0] != down->inputs[0] ||
        (up->inputs[1]->bits + down->inputs[1]->bits) & (width_of(folder->kind) - 1)) {
        return NULL;
    }
    return binary(folder, IR_ROTATE_RIGHT, down->inputs[0], down->inputs[1]);
}

static Node *simplify_integers(const Folder *folder, Operation operation, Node *left, Node *right) {
    if (node_is_constant(right)) {
        return node_is_constant(left) ? evaluate(folder, operation, left->bits, right->bits)
                                      : simplify_with_constant(folder, operation, left, right);
    }
    if (operation == IR_OR) {
        Node *rotation = simplify_rotation(folder, left, right);
        return rotation ? rotation : simplify_rotation(folder, right, left);
    }
    return (operation == IR_SUBTRACT || operation == IR_XOR) && left == right ? number(folder, 0)
                                                                              : NULL;
}

static Node *simplify_conversion(const Folder *folder, Node *input) {
    if (kind_is_floating(input->kind)) {
        return NULL;
    }
    if (node_is_constant(input)) {
        Value value = {.j = input->bits};
        if (folder->kind == KIND_DOUBLE) {
            value.d = (double)input->bits;
        } else if (folder->kind == KIND_FLOAT) {
            value.f = (float)input->bits;
        }
        return number(folder, value.j);
    }
    bool round_trip = folder->kind == KIND_INT && input->operation == IR_CONVERT &&
                      input->inputs[0]->kind == KIND_INT;
    return round_trip ? input->inputs[0] : NULL;
}

static Node *simplify_narrowing(const Folder *folder, Node *input, Type type) {
    Range range = facts_range(input);
    int32_t lowest = value_narrow((Value){.i = range.lowest}, type).i;
    int32_t highest = value_narrow((Value){.i = range.highest}, type).i;
    if (node_is_constant(input)) {
        return number(folder, lowest);
    }
    return lowest == range.lowest && highest == range.highest ? input : NULL;
}

static Node *simplify_selection(const Folder *folder, const Node *pattern) {
    Node *proof;
    Verdict verdict = facts_decide(test_of(pattern), folder->block, &proof);
    if (verdict == VERDICT_UNKNOWN && pattern->inputs[2] != pattern->inputs[3]) {
        return NULL;
    }
    return pattern->inputs[verdict == VERDICT_TRUE ? 2 : 3];
}

static Node *simplify(const Folder *folder, const Node *pattern) {
    Node *first = pattern->inputs[0];
    bool integers = !kind_is_floating(first->kind);
    switch (pattern->operation) {
    case IR_LOAD:
    case IR_COMPARE:
    case IR_MULTIPLY_HIGH:
        return NULL;
    case IR_SELECT:
        return simplify_selection(folder, pattern);
    case IR_CONVERT:
        return simplify_conversion(folder, first);
    case IR_NARROW:
        return simplify_narrowing(folder, first, pattern->type);
    case IR_REINTERPRET:
        return node_is_constant(first) ? number(folder, first->bits) : NULL;
    case IR_NEGATE:
        return integers && node_is_constant(first) ? number(folder, -first->bits) : NULL;
    case IR_LEADING_ZEROS:
        return node_is_constant(first) && first->kind == KIND_INT && first->bits
                   ? number(folder, __builtin_clz((uint32_t)first->bits))
                   : NULL;
    default:
        return integers && pattern->input_count == 2 && pass_is_enabled(PASS_folding)
                   ? simplify_integers(folder, pattern->operation, first, pattern->inputs[1])
                   : NULL;
    }
}

Node *fold(Graph *graph, Block *block, Node pattern) {
    Node **inputs = pattern.inputs;
    for (unsigned i = 0; node_has(&pattern, PURE) && i < pattern.input_count; i++) {
        inputs[i] = facts_sharpen(inputs[i], block);
    }
    if (node_has(&pattern, COMMUTATIVE) && node_is_constant(inputs[0])) {
        Node *constant = inputs[0];
        inputs[0] = inputs[1];
        inputs[1] = constant;
    }
    Node *node = simplify(&(Folder){graph, block, pattern.kind}, &pattern);
    if (!node) {
        node = numbering_find(graph, &pattern, block);
    }
    if (node) {
        return node;
    }
    node = node_new(graph, pattern.operation, pattern.kind, pattern.input_count, inputs);
    pattern.id = node->id;
    pattern.bci = node->bci;
    pattern.inputs = node->inputs;
    *node = pattern;
    block_append(graph, block, node);
    numbering_add(graph, node);
    return node;
}

Node *fold_load(Graph *graph, Block *block, Address address, Kind kind, uint16_t epoch) {
    Node *inputs[2];
    Node pattern = {.operation = IR_LOAD, .kind = kind, .input_count = 2, .inputs = inputs};
    node_set_address(graph, &pattern, address, epoch);
    return fold(graph, block, pattern);
}
