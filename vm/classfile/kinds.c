#include "vm/classfile/kinds.h"

#include <string.h>

static void push(const Body *body, FlowState *state, Cell cell) {
    Cell *operands = state->cells + body->max_slots;
    if (cell != KIND_UNSET) {
        operands[state->depth++] = cell;
    }
    if (kind_is_wide(cell_kind(cell))) {
        operands[state->depth++] = KIND_UPPER;
    }
}

static unsigned slots_of_letter(char letter) {
    return letter == 'J' || letter == 'D' ? 2 : 1;
}

static void apply_effect(const Body *body, FlowState *state, const char *effect) {
    for (; *effect != '>'; effect++) {
        state->depth -= slots_of_letter(*effect);
    }
    push(body, state, kind_of_letter(effect[1]));
}

static void step_field(const Body *body, FlowState *state, const Bytecode *instruction) {
    Opcode opcode = instruction->opcode;
    char letter = pool_member(body_pool(body), instruction->index).descriptor->text[0];
    state->depth -= opcode == OP_GETFIELD || opcode == OP_PUTFIELD;
    if (opcode == OP_GETFIELD || opcode == OP_GETSTATIC) {
        push(body, state, kind_of_letter(letter));
    } else {
        state->depth -= slots_of_letter(letter);
    }
}

static void step_invoke(const Body *body, FlowState *state, const Bytecode *instruction) {
    MemberReference callee = pool_member(body_pool(body), instruction->index);
    state->depth -= descriptor_argument_slots(callee.descriptor->text);
    if (instruction->opcode != OP_INVOKESTATIC && instruction->opcode != OP_INVOKEDYNAMIC) {
        Cell receiver = state->cells[body->max_slots + --state->depth];
        if (cell_kind(receiver) == KIND_UNINITIALIZED && callee.name == SYMBOL("<init>")) {
            flow_replace(body, state, receiver, KIND_REFERENCE);
        }
    }
    push(body, state, kind_of_letter(*descriptor_result(callee.descriptor->text)));
}

void kinds_step(Flow *flow, FlowState *state, unsigned bci, const Bytecode *instruction) {
    const Body *body = flow->body;
    const char *effect = opcode_info[instruction->opcode].effect;
    switch (instruction->opcode) {
    case OP_LDC:
    case OP_LDC2_W:
        push(body, state,
             kind_of_letter(
                 type_info[pool_constant_type(body_pool(body), instruction->index)].letter));
        break;
    case OP_ALOAD:
        state->cells[body->max_slots + state->depth++] = state->cells[instruction->index];
        break;
    case OP_ISTORE ... OP_ASTORE:
        state->depth -= slots_of_letter(*effect);
        memcpy(&state->cells[instruction->index], &state->cells[body->max_slots + state->depth],
               slots_of_letter(*effect) * sizeof(Cell));
        break;
    case OP_POP ... OP_SWAP:
        flow_shuffle(body, state, effect);
        break;
    case OP_GETSTATIC ... OP_PUTFIELD:
        step_field(body, state, instruction);
        break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        step_invoke(body, state, instruction);
        break;
    case OP_NEW:
        push(body, state, cell_of(KIND_UNINITIALIZED, bci));
        break;
    case OP_MULTIANEWARRAY:
        state->depth -= instruction->value;
        push(body, state, KIND_REFERENCE);
        break;
    default:
        apply_effect(body, state, effect);
        break;
    }
}

void frame_map_arguments(const Method *method, Kind *kinds) {
    if (!method_is_static(method)) {
        bool unbuilt = method->name == SYMBOL("<init>") && method->holder->super_index;
        *kinds++ = unbuilt ? KIND_UNINITIALIZED : KIND_REFERENCE;
    }
    EACH_PARAMETER (parameter, method->descriptor->text) {
        *kinds = kind_of_letter(*parameter);
        if (kind_is_wide(*kinds++)) {
            *kinds++ = KIND_UPPER;
        }
    }
}

FlowState *kinds_at_entry(const Body *body, Arena *arena) {
    FlowState *state = arena_allocate(arena, flow_state_size(body));
    Kind *kinds = ARENA_ARRAY(arena, Kind, body->method->argument_slots);
    frame_map_arguments(body->method, kinds);
    for (unsigned i = 0; i < body->method->argument_slots; i++) {
        state->cells[i] = cell_of(kinds[i], kinds[i] == KIND_UNINITIALIZED ? DETAIL_THIS : 0);
    }
    return state;
}
