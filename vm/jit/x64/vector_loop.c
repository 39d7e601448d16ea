/* IR_VECTOR_LOOP, in AVX2. rax counts elements, and the register after the last step's reduces. */
#include "vm/jit/passes/vectors.h"
#include "vm/jit/x64/emitter.h"

enum {
    PACKED = VEX | WHOLE_VECTOR | PREFIX_66,
    TOTALS = XMM0 + MOST_STEPS,
    VMOVDQU_LOAD = VEX | WHOLE_VECTOR | PREFIX_F3 | MAP_0F | 0x6f,
    VMOVDQU_STORE = VEX | WHOLE_VECTOR | PREFIX_F3 | MAP_0F | 0x7f,
    VEXTRACTI128 = PACKED | MAP_0F3A | 0x39,
    VPSHUFD = VEX | PREFIX_66 | MAP_0F | 0x70,
    VZEROUPPER = 0x77f8c5,
};

/* By the log2 of a lane's size. */
static const uint8_t additions[] = {0xfc, 0xfd, 0xfe, 0xd4};
static const uint8_t subtractions[] = {0xf8, 0xf9, 0xfa, 0xfb};
static const uint8_t broadcasts[] = {0x78, 0x79, 0x58, 0x59};
/* By that of the element's, then of the lane's. They extend the sign; 0x10 more, with zeros. */
static const uint8_t extensions[][4] = {{0, 0x20, 0x21, 0x22}, {0, 0, 0x23, 0x24}, {0, 0, 0, 0x25}};

static unsigned integer_opcode(Operation operation, unsigned lane) {
    static const uint8_t bitwise[] = {[IR_AND] = 0xdb, [IR_OR] = 0xeb, [IR_XOR] = 0xef};
    static const uint8_t of_ints[] = {
        [IR_MULTIPLY] = 0x40, [IR_MINIMUM] = 0x39, [IR_MAXIMUM] = 0x3d, [IR_ABSOLUTE] = 0x1e};
    switch (operation) {
    case IR_ADD:
        return PACKED | MAP_0F | additions[lane];
    case IR_SUBTRACT:
        return PACKED | MAP_0F | subtractions[lane];
    case IR_AND ... IR_XOR:
        return PACKED | MAP_0F | bitwise[operation];
    default:
        return PACKED | MAP_0F38 | of_ints[operation];
    }
}

static unsigned arithmetic_opcode(const Step *step, unsigned lane) {
    static const uint8_t floating[] = {
        [IR_ADD] = 0x58,    [IR_MULTIPLY] = 0x59,    [IR_SUBTRACT] = 0x5c,
        [IR_DIVIDE] = 0x5e, [IR_SQUARE_ROOT] = 0x51, [IR_CONVERT] = 0x5b};
    Kind kind = step->node->kind;
    return !kind_is_floating(kind) ? integer_opcode(step->operation, lane)
                                   : (kind == KIND_DOUBLE ? PACKED : VEX | WHOLE_VECTOR) | MAP_0F |
                                         floating[step->operation];
}

static void emit_step(Assembler *out, const Node *loop, unsigned number, unsigned lane) {
    const Step *step = &loop->vector->steps[number];
    const Node *node = step->node;
    unsigned result = XMM0 + number;
    unsigned left = XMM0 + step->operands[0];
    unsigned scale = step->input ? __builtin_ctz(type_info[node->type].size) : 0;
    Operand element = at_index(loop->input_locations[step->input], RAX, scale, 0);
    if (node->operation == IR_LOAD) {
        unsigned widening =
            scale < lane ? extensions[scale][lane] + (node->type == TYPE_CHAR ? 0x10 : 0) : 0;
        x86(out, widening ? PACKED | MAP_0F38 | widening : VMOVDQU_LOAD, result, element);
    } else if (node->operation == IR_STORE) {
        x86(out, VMOVDQU_STORE, left, element);
    } else if (node->operation >= IR_SHIFT_LEFT && node->operation <= IR_SHIFT_UNSIGNED) {
        unsigned extension = node->operation == IR_SHIFT_LEFT    ? 6
                             : node->operation == IR_SHIFT_RIGHT ? 4
                                                                 : 2;
        x86_three(out, PACKED | MAP_0F | (0x70 + lane), extension, result, in(left));
        x86_bytes(out, node->inputs[1]->bits & ((8 << lane) - 1), 1);
    } else {
        bool is_unary = node->input_count == 1 || step->operation == IR_ABSOLUTE;
        x86_three(out, arithmetic_opcode(step, lane), result, is_unary ? 0 : left,
                  in(XMM0 + step->operands[1]));
    }
}

/* Fills the invariants, and turns each array into the address of its first element. */
static void emit_setup(Assembler *out, const Node *loop, unsigned lane) {
    const Location *inputs = loop->input_locations;
    uint32_t addressed = 0;
    for (unsigned i = 0; i < loop->vector->step_count; i++) {
        const Step *step = &loop->vector->steps[i];
        if (step->is_invariant) {
            if (!step->input) {
                x86_load_immediate(out, RAX, step->node->bits);
            }
            x86_move(out, in(XMM0 + i), in(step->input ? inputs[step->input] : RAX));
            x86(out, PACKED | MAP_0F38 | broadcasts[lane], XMM0 + i, in(XMM0 + i));
        } else if (step->input && !(addressed >> step->input & 1)) {
            addressed |= 1U << step->input;
            unsigned array = inputs[step->input];
            x86(out, WIDE | X86_LEA, array,
                at_index(array, inputs[step->input + 1], step->node->scale,
                         (int32_t)step->node->bits));
        }
    }
}

/* Fills the lanes with the value that changes nothing. */
static void emit_identity(Assembler *out, Operation reduction, unsigned lane) {
    x86_load_immediate(out, RAX,
                       reduction == IR_AND       ? -1
                       : reduction == IR_MINIMUM ? INT32_MAX
                       : reduction == IR_MAXIMUM ? INT32_MIN
                                                 : 0);
    x86_move(out, in(TOTALS), in(RAX));
    x86(out, PACKED | MAP_0F38 | broadcasts[lane], TOTALS, in(TOTALS));
}

static void emit_total(Assembler *out, Operation reduction, unsigned lane) {
    unsigned combine = integer_opcode(reduction, lane) & ~WHOLE_VECTOR;
    x86(out, VEXTRACTI128, TOTALS, in(XMM15));
    x86_bytes(out, 1, 1);
    x86_three(out, combine, TOTALS, TOTALS, in(XMM15));
    for (unsigned size = 3; size >= lane; size--) {
        x86(out, VPSHUFD, XMM15, in(TOTALS));
        x86_bytes(out, size == 3 ? 0x0e : 0x01, 1);
        x86_three(out, combine, TOTALS, TOTALS, in(XMM15));
    }
    x86_move(out, in(RAX), in(TOTALS));
}

void emit_vector_loop(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    const VectorLoop *vector = node->vector;
    unsigned lane = __builtin_ctz(vector->lane_size);
    unsigned count = node->input_locations[0];
    Label again = x86_label(out);
    Label done = x86_label(out);
    emit_setup(out, node, lane);
    if (vector->term >= 0) {
        emit_identity(out, vector->reduction, lane);
    }
    x86(out, X86_XOR, RAX, in(RAX));
    x86(out, X86_TEST, count, in(count));
    x86_jump(out, ON_EQUAL, done);
    x86_align(out, VECTOR_SIZE);
    x86_bind(out, again);
    for (unsigned i = 0; i < vector->step_count; i++) {
        if (!vector->steps[i].is_invariant) {
            emit_step(out, node, i, lane);
        }
    }
    if (vector->term >= 0) {
        x86_three(out, integer_opcode(vector->reduction, lane), TOTALS, TOTALS,
                  in(XMM0 + vector->term));
    }
    x86_immediate(out, X86_ADD, in(RAX), VECTOR_SIZE >> lane);
    x86(out, X86_CMP, RAX, in(count));
    x86_jump(out, ON_BELOW, again);
    x86_bind(out, done);
    if (vector->term >= 0) {
        emit_total(out, vector->reduction, lane);
    }
    x86_bytes(out, VZEROUPPER, 3);
}
