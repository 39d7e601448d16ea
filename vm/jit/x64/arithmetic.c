/* Arithmetic and conversions. A result may share its register with any input. */
#include "vm/jit/x64/emitter.h"

static void emit_two_address(Emitter *emitter, const Node *node, unsigned opcode) {
    Assembler *out = emitter->out;
    unsigned wide = width_flag(node->kind);
    unsigned result = node->location;
    const Location *inputs = node->input_locations;
    bool apart = inputs[0] < FIRST_SLOT && inputs[0] != result && inputs[1] != result;
    if (is_immediate(node, 1) && opcode == X86_IMUL) {
        x86(out, wide | X86_IMUL_IMMEDIATE, result, input_operand(emitter, node, 0, RAX));
        x86_bytes(out, (uint32_t)immediate_of(node, 1), 4);
    } else if (opcode == X86_ADD && apart && is_immediate(node, 1)) {
        x86(out, wide | X86_LEA, result, at(inputs[0], immediate_of(node, 1)));
    } else if (opcode == X86_ADD && apart && inputs[1] < FIRST_SLOT) {
        x86(out, wide | X86_LEA, result, at_index(inputs[0], inputs[1], 0, 0));
    } else if (is_immediate(node, 1)) {
        emit_input(emitter, result, node, 0);
        x86_immediate(out, wide | opcode, in(result), immediate_of(node, 1));
    } else if (inputs[1] != result) {
        emit_input(emitter, result, node, 0);
        x86(out, wide | opcode, result, input_operand(emitter, node, 1, RAX));
    } else if (node_has(node, COMMUTATIVE)) {
        x86(out, wide | opcode, result, input_operand(emitter, node, 0, RAX));
    } else {
        emit_input(emitter, RAX, node, 0);
        x86(out, wide | opcode, RAX, in(result));
        x86_move(out, in(result), in(RAX));
    }
}

static void emit_shift(Emitter *emitter, const Node *node, Extension shift, unsigned by_register) {
    unsigned wide = width_flag(node->kind);
    if (is_immediate(node, 1)) {
        emit_input(emitter, node->location, node, 0);
        x86_shift(emitter->out, wide, shift, node->location,
                  immediate_of(node, 1) & (wide ? 63 : 31));
    } else {
        unsigned count = input_register(emitter, node, 1, R11);
        x86_three(emitter->out, wide | by_register, node->location, count,
                  input_operand(emitter, node, 0, RAX));
    }
}

/* The instructions that work on rdx:rax. rdx waits in r11. */
static void emit_double_width(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    unsigned wide = width_flag(node->kind);
    Operand right =
        node->input_locations[1] == RDX ? in(R11) : operand_at(node->input_locations[1]);
    emit_input(emitter, RAX, node, 0);
    x86_move(out, in(R11), in(RDX));
    if (node->operation == IR_MULTIPLY_HIGH) {
        x86(out, wide | X86_UNARY, UNARY_IMUL, right);
    } else {
        /* The most negative number divided by -1 would fault. */
        x86_immediate(out, wide | X86_CMP, right, -1);
        uint32_t ordinary = x86_skip(out, ON_NOT_EQUAL);
        x86(out, wide | X86_UNARY, UNARY_NEG, in(RAX));
        x86(out, X86_XOR, RDX, in(RDX));
        uint32_t done = x86_skip(out, ALWAYS);
        x86_land(out, ordinary);
        x86_short(out, wide | X86_CDQ, 0);
        x86(out, wide | X86_UNARY, UNARY_IDIV, right);
        x86_land(out, done);
    }
    x86_move(out, in(node->location), in(node->operation == IR_DIVIDE ? RAX : RDX));
    if (node->location != RDX) {
        x86_move(out, in(RDX), in(R11));
    }
}

static void emit_unary(Emitter *emitter, const Node *node, unsigned opcode) {
    x86(emitter->out, opcode, node->location, input_operand(emitter, node, 0, RAX));
}

void emit_arithmetic(Emitter *emitter, const Node *node) {
    static const unsigned two_address[] = {
        [IR_ADD] = X86_ADD, [IR_SUBTRACT] = X86_SUB, [IR_MULTIPLY] = X86_IMUL,
        [IR_AND] = X86_AND, [IR_OR] = X86_OR,        [IR_XOR] = X86_XOR};
    Assembler *out = emitter->out;
    unsigned wide = width_flag(node->inputs[0]->kind);
    switch (node->operation) {
    case IR_MULTIPLY_HIGH ... IR_REMAINDER:
        emit_double_width(emitter, node);
        break;
    case IR_SHIFT_LEFT:
        emit_shift(emitter, node, SHIFT_SHL, X86_SHLX);
        break;
    case IR_SHIFT_RIGHT:
        emit_shift(emitter, node, SHIFT_SAR, X86_SARX);
        break;
    case IR_SHIFT_UNSIGNED:
        emit_shift(emitter, node, SHIFT_SHR, X86_SHRX);
        break;
    case IR_ROTATE_RIGHT:
        emit_unary(emitter, node, wide | X86_RORX);
        x86_bytes(out, immediate_of(node, 1) & (wide ? 63 : 31), 1);
        break;
    case IR_NEGATE:
        emit_input(emitter, node->location, node, 0);
        x86(out, wide | X86_UNARY, UNARY_NEG, in(node->location));
        break;
    case IR_REVERSE_BYTES:
        emit_input(emitter, node->location, node, 0);
        x86_short(out, wide | X86_BSWAP, node->location);
        break;
    case IR_NARROW:
        emit_unary(emitter, node,
                   node->type == TYPE_BYTE   ? X86_MOVSX_8
                   : node->type == TYPE_CHAR ? X86_MOVZX_16
                                             : X86_MOVSX_16);
        break;
    case IR_LEADING_ZEROS:
        emit_unary(emitter, node, wide | X86_LZCNT);
        break;
    case IR_TRAILING_ZEROS:
        emit_unary(emitter, node, wide | X86_TZCNT);
        break;
    case IR_BIT_COUNT:
        emit_unary(emitter, node, wide | X86_POPCNT);
        break;
    default:
        emit_two_address(emitter, node, two_address[node->operation]);
    }
}

/* ---- Floating point ---- */

static unsigned precision(Kind kind) {
    return kind == KIND_FLOAT ? PREFIX_F3 : PREFIX_F2;
}

static void emit_sign_operation(Emitter *emitter, const Node *node) {
    int64_t sign = node->kind == KIND_FLOAT ? (int64_t)1 << 31 : INT64_MIN;
    bool negates = node->operation == IR_NEGATE;
    emit_constant(emitter, XMM15, &(Node){.bits = negates ? sign : ~sign});
    x86_three(emitter->out, negates ? X86_XORPS : X86_ANDPS, node->location,
              node->input_locations[0], in(XMM15));
}

/* Java orders -0 before 0 and prefers a NaN, where the processor just takes its second operand. */
static void emit_extreme(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    bool least = node->operation == IR_MINIMUM;
    unsigned left = node->input_locations[0];
    Operand right = in(input_register(emitter, node, 1, XMM15));
    unsigned compare = node->kind == KIND_FLOAT ? X86_UCOMISS : X86_UCOMISD;
    x86(out, compare, left, right);
    uint32_t ordered = x86_skip(out, ON_NOT_EQUAL);
    uint32_t unordered = x86_skip(out, ON_PARITY);
    x86_three(out, least ? X86_ORPS : X86_ANDPS, node->location, left, right);
    uint32_t equal_done = x86_skip(out, ALWAYS);
    x86_land(out, unordered);
    /* The library gives back the first NaN unchanged, where arithmetic would make it quiet. */
    x86(out, compare, left, in(left));
    uint32_t left_is_number = x86_skip(out, ON_NO_PARITY);
    x86_move(out, in(node->location), in(left));
    uint32_t left_done = x86_skip(out, ALWAYS);
    x86_land(out, left_is_number);
    x86_move(out, in(node->location), right);
    uint32_t unordered_done = x86_skip(out, ALWAYS);
    x86_land(out, ordered);
    x86_three(out, precision(node->kind) | (least ? X86_MIN_SCALAR : X86_MAX_SCALAR),
              node->location, left, right);
    x86_land(out, equal_done);
    x86_land(out, left_done);
    x86_land(out, unordered_done);
}

void emit_floating(Emitter *emitter, const Node *node) {
    static const unsigned binary[] = {[IR_ADD] = X86_ADD_SCALAR,
                                      [IR_SUBTRACT] = X86_SUB_SCALAR,
                                      [IR_MULTIPLY] = X86_MUL_SCALAR,
                                      [IR_DIVIDE] = X86_DIV_SCALAR};
    const unsigned quietly = 8;
    Assembler *out = emitter->out;
    const Location *inputs = node->input_locations;
    switch (node->operation) {
    case IR_NEGATE:
    case IR_ABSOLUTE:
        emit_sign_operation(emitter, node);
        break;
    case IR_MINIMUM:
    case IR_MAXIMUM:
        emit_extreme(emitter, node);
        break;
    case IR_SQUARE_ROOT:
        x86_three(out, precision(node->kind) | X86_SQRT_SCALAR, node->location, inputs[0],
                  in(inputs[0]));
        break;
    case IR_ROUND:
        x86_three(out, X86_ROUNDSD, node->location, inputs[0], in(inputs[0]));
        x86_bytes(out, node->bits | quietly, 1);
        break;
    case IR_FUSED_MULTIPLY_ADD:
        /* In this order the first of several NaNs is the result, as in the builtin. */
        x86_move(out, in(XMM15), in(inputs[1]));
        x86_three(out, width_flag(node->kind) | X86_FMADD213, XMM15, inputs[0], in(inputs[2]));
        x86_move(out, in(node->location), in(XMM15));
        break;
    default:
        x86_three(out, precision(node->kind) | binary[node->operation], node->location, inputs[0],
                  input_operand(emitter, node, 1, XMM15));
    }
}

/* The processor gives the most negative number for NaN and for anything out of range. */
static void emit_saturation(Emitter *emitter, const SlowPath *slow_path) {
    Assembler *out = emitter->out;
    const Node *node = slow_path->node;
    unsigned input = node->input_locations[0];
    x86_three(out, X86_XORPS, XMM15, XMM15, in(XMM15));
    x86(out, node->inputs[0]->kind == KIND_FLOAT ? X86_UCOMISS : X86_UCOMISD, input, in(XMM15));
    uint32_t is_number = x86_skip(out, ON_NO_PARITY);
    x86_load_immediate(out, node->location, 0);
    x86_land(out, is_number);
    x86_jump(out, ON_BELOW, slow_path->back);
    x86_immediate(out, width_flag(node->kind) | X86_SUB, in(node->location), 1);
    x86_jump(out, ALWAYS, slow_path->back);
}

void emit_conversion(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    Kind from = node->inputs[0]->kind;
    unsigned result = node->location;
    if (node->operation == IR_REINTERPRET) {
        emit_input(emitter, result, node, 0);
        if (node->kind == KIND_INT) {
            x86(out, X86_LOAD, result, in(result));
        }
        return;
    }
    Operand input = in(node->input_locations[0]);
    if (kind_is_floating(from) && kind_is_floating(node->kind)) {
        x86_three(out, precision(from) | X86_CVT_PRECISION, result, input.base, input);
    } else if (kind_is_floating(from)) {
        SlowPath slow_path = emit_slow_path(emitter, node, emit_saturation);
        x86(out, width_flag(node->kind) | precision(from) | X86_CVT_TO_INTEGER, result, input);
        x86_immediate(out, width_flag(node->kind) | X86_CMP, in(result), 1);
        x86_jump(out, ON_OVERFLOW, slow_path.start);
        x86_bind(out, slow_path.back);
    } else if (kind_is_floating(node->kind)) {
        /* Clearing the register ends a false dependence on its old value. */
        x86_three(out, X86_XORPS, result, result, in(result));
        x86_three(out, width_flag(from) | precision(node->kind) | X86_CVT_FROM_INTEGER, result,
                  result, input);
    } else {
        x86(out, node->kind == KIND_LONG ? X86_MOVSXD : X86_LOAD, result, input);
    }
}
