/* Verification by type inference (JVMS 4.10.2), for class files from before stack maps. */
#include "vm/link/verify/stack.h"

static void check_target(Verifier *verifier, int32_t target, const char *message) {
    if (!starts_instruction(verifier, target)) {
        REFUSE(verifier, message);
    }
}

/* What the checker finds by applying rules, but which inference would miss in unreachable code. */
static void check_places(Verifier *verifier, const Bytecode *instruction) {
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    if (info->format == OPERANDS_BRANCH) {
        check_target(verifier, instruction->target, "Illegal target of jump or branch");
    } else if (instruction->cases) {
        check_target(verifier, instruction->target, "Illegal default target in switch");
        for (uint32_t i = 0; i < instruction->case_count; i++) {
            check_target(verifier, bytecode_case(instruction, verifier->bci, i).target,
                         "Illegal branch in tableswitch");
        }
    } else if (info->format == OPERANDS_SLOT || info->format == OPERANDS_INCREMENT) {
        char letter = info->effect[info->effect[0] == '>'];
        if (instruction->index + kind_is_wide(kind_of_letter(letter)) >=
            verifier->body->max_slots) {
            REFUSE(verifier, "Illegal local variable number");
        }
    }
}

static int32_t subroutine_returning_to(const Verifier *verifier, unsigned address) {
    unsigned call = address - 1;
    while (!verifier->starts[call]) {
        call--;
    }
    Bytecode instruction;
    decode_leniently(verifier->body, call, &instruction);
    return instruction.target;
}

static void check_not_recursive(Verifier *verifier, int32_t subroutine) {
    const FlowState *state = verifier->state;
    for (unsigned i = 0; i < verifier->body->max_slots + state->depth; i++) {
        if (cell_kind(state->cells[i]) == KIND_RETURN_ADDRESS &&
            subroutine_returning_to(verifier, cell_detail(state->cells[i])) == subroutine) {
            REFUSE(verifier, "Recursive call to jsr entry");
        }
    }
}

static void step(Flow *flow, FlowState *state, unsigned bci, const Bytecode *instruction) {
    Verifier *verifier = (Verifier *)flow;
    verifier->bci = bci;
    verifier_use_state(verifier, state);
    Opcode opcode = instruction->opcode;
    bool visits_all = opcode == OP_JSR || opcode == OP_RET || opcode == OP_INVOKESPECIAL;
    count_work(verifier, visits_all ? flow->body->max_slots + state->depth : 0);
    if (opcode == OP_JSR) {
        check_not_recursive(verifier, instruction->target);
    }
    apply_rule(verifier, instruction);
}

static Cell merge(Flow *flow, Cell first, Cell second, bool operand) {
    Verifier *verifier = (Verifier *)flow;
    if (cell_kind(first) == KIND_REFERENCE && cell_kind(second) == KIND_REFERENCE) {
        count_work(verifier, 0);
        return type_merge(verifier, first, second);
    }
    if (operand) {
        REFUSE(verifier, "Mismatched stack types");
    }
    return KIND_UNSET;
}

static Cell caught(Flow *flow, const ExceptionHandler *handler) {
    if (!flow->body->max_stack) {
        refuse_overflow((Verifier *)flow);
    }
    return handler_type((Verifier *)flow, handler);
}

static void arrive(Flow *flow, const FlowState *state, const FlowState *other, unsigned bci) {
    Verifier *verifier = (Verifier *)flow;
    if (bci == flow->body->code_length) {
        REFUSE(verifier, "Falling off the end of the code");
    }
    if (other && other->depth != state->depth) {
        REFUSE(verifier,
               TEXT(verifier, "Inconsistent stack height %u != %u", state->depth, other->depth));
    }
    count_arrival(verifier, state, other);
}

void infer_method(Verifier *verifier) {
    static const FlowRules rules = {step, merge, caught, arrive};
    const Body *body = verifier->body;
    Bytecode instruction;
    for (verifier->bci = 0; verifier->bci < body->code_length;
         verifier->bci += instruction.length) {
        decode_leniently(body, verifier->bci, &instruction);
        check_places(verifier, &instruction);
        check_operands(verifier, &instruction);
    }
    verifier->flow = (Flow){.rules = &rules, .body = body, .arena = &verifier->method_arena};
    flow_run(&verifier->flow, verifier->state);
}
