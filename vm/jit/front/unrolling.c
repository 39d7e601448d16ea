/* Decides which loops the builder takes one iteration at a time: those that count through a few
   known values. Their counter is then a constant, so indexes, range checks and the elements of
   short arrays fold away. A wrong count costs only time, as the builder makes a loop of the rest.
 */
#include "vm/jit/front/builder.h"
#include "vm/jit/passes/list.h"

enum {
    MOST_TRIPS = 16,
    /* In bytes of bytecode, for one loop's copies and for those of a whole compilation. */
    LARGEST_UNROLLED = 320,
    MOST_UNROLLED = 2000,
    /* What a call may add by being inlined. */
    CALL_WEIGHT = 40,
};

/* For each entry of the method. Colder loops are not worth their code. */
static const float least_frequency = 0.2F;

bool flow_is_in_loop(const FlowBlock *block, const FlowBlock *header) {
    while (block && block != header) {
        block = block->enclosing;
    }
    return block;
}

/* Reads an int that the header pushes and that the loop does not change. NULL if it is not known.
 */
static Node *read_bound(Builder *builder, const FlowBlock *header, uint32_t *bci) {
    const Scope *scope = builder->scope;
    Bytecode push = body_instruction(scope->body, *bci);
    if (push.opcode == OP_SIPUSH) {
        *bci += push.length;
        return int_constant(builder, push.value);
    }
    if ((push.opcode != OP_ILOAD && push.opcode != OP_ALOAD) || header->assigned[push.index]) {
        return NULL;
    }
    *bci += push.length;
    Node *value = scope->values[push.index];
    if (push.opcode == OP_ILOAD) {
        return value;
    }
    bool is_known =
        value && (value->operation == IR_NEW_ARRAY ||
                  (node_is_constant(value) && value->class && class_is_array(value->class)));
    return is_known && scope->body->code[(*bci)++] == OP_ARRAYLENGTH ? build_length(builder, value)
                                                                     : NULL;
}

/* The loop's size, and what it adds to the counter; 0 if it changes the counter in another way. */
static int32_t survey(const Scope *scope, const FlowBlock *header, unsigned slot, unsigned *size) {
    int32_t step = 0;
    unsigned changes = 0;
    for (uint32_t index = header->index; index <= header->last_index; index++) {
        const FlowBlock *block = scope->flow.order.items[index];
        for (uint32_t bci = block->start; flow_is_in_loop(block, header) && bci < block->end;) {
            Bytecode instruction = body_instruction(scope->body, bci);
            bool is_increment = instruction.opcode == OP_IINC;
            if ((is_increment || instruction.opcode == OP_ISTORE) && instruction.index == slot) {
                step = is_increment ? instruction.value : 0;
                changes++;
            }
            *size += instruction.length + (opcode_is_invoke(instruction.opcode) ? CALL_WEIGHT : 0);
            bci += instruction.length;
        }
    }
    return changes == 1 ? step : 0;
}

unsigned choose_unrolling(Builder *builder, const FlowBlock *header) {
    const Scope *scope = builder->scope;
    Bytecode load = body_instruction(scope->body, header->start);
    const Node *first = load.opcode == OP_ILOAD ? scope->values[load.index] : NULL;
    if (!first || !node_is_constant(first) || builder->block->frequency < least_frequency ||
        !pass_is_enabled(PASS_unrolling)) {
        return 0;
    }
    uint32_t bci = header->start + load.length;
    const Node *bound =
        bci == header->last ? int_constant(builder, 0) : read_bound(builder, header, &bci);
    Opcode test = scope->body->code[header->last];
    if (!bound || !node_is_constant(bound) || bci != header->last || test < OP_IFEQ ||
        test > OP_IF_ICMPLE) {
        return 0;
    }
    unsigned size = 0;
    int32_t step = survey(scope, header, load.index, &size);
    int64_t trips = step ? (bound->bits - first->bits) / step : -1;
    if (trips < 0 || trips > MOST_TRIPS || trips * size > LARGEST_UNROLLED ||
        builder->unrolled_bytes + trips * size > MOST_UNROLLED) {
        return 0;
    }
    builder->unrolled_bytes += trips * size;
    /* The bound may be included, and the last time round only tests it. */
    return (unsigned)trips + 2;
}
