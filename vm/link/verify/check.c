/* Verification by type checking (JVMS 4.10.1): one pass, in which each jump must fit the frame that
   the StackMapTable declares at its target. */
#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/link/verify/stack.h"

/* NULL when the state in hand fits the frame. */
static const char *misfit(Verifier *verifier, const Declared *frame) {
    const FlowState *state = verifier->state;
    const FlowState *wanted = frame->state;
    if (state->depth != wanted->depth) {
        return "Current frame's stack size doesn't match stackmap.";
    }
    unsigned slots = verifier->body->max_slots;
    count_work(verifier, frame->slot_count + state->depth);
    for (unsigned i = frame->slot_count ? 0 : slots; i < slots + state->depth;
         i = i + 1 == frame->slot_count ? slots : i + 1) {
        if (!type_accepts(verifier, wanted->cells[i], state->cells[i])) {
            return mismatch_text(verifier, cell_text(verifier, state, i),
                                 cell_text(verifier, wanted, i));
        }
    }
    return state->constructing && !wanted->constructing
               ? "Current frame's flags are not assignable to stack map frame's."
               : NULL;
}

/* The message is `before`, the target, and nothing more. */
static void check_arrival(Verifier *verifier, int32_t target, const char *before) {
    const Declared *frame =
        starts_instruction(verifier, target) ? verifier->declared[target] : NULL;
    int32_t distance = target - (int32_t)verifier->bci;
    if (distance < -UINT16_MAX || distance > UINT16_MAX) {
        REFUSE(verifier, TEXT(verifier, "Illegal target of jump or branch (bci %u + offset %d)",
                              verifier->bci, distance));
    }
    if (!frame) {
        REFUSE(verifier, TEXT(verifier, "Expecting a stackmap frame at branch target %d", target),
               .reason = "Expected stackmap frame at this location.");
    }
    const char *reason = misfit(verifier, frame);
    if (reason) {
        bool same_depth = verifier->state->depth == frame->state->depth;
        verifier->bci = same_depth ? (unsigned)target : verifier->bci;
        REFUSE(verifier, TEXT(verifier, "%s %d", before, target), NULL, reason, true,
               .declared = frame);
    }
}

static void check_jumps(Verifier *verifier, const Bytecode *instruction) {
    const char *inconsistent = "Inconsistent stackmap frames at branch target";
    check_arrival(verifier, instruction->target, inconsistent);
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        check_arrival(verifier, bytecode_case(instruction, verifier->bci, i).target, inconsistent);
    }
}

/* Puts the exception on the stack. */
static bool fits_handler(Verifier *verifier, const ExceptionHandler *handler) {
    const Declared *frame = verifier->declared[handler->target];
    verifier->operands[0] = handler_type(verifier, handler);
    return frame && !misfit(verifier, frame);
}

/* HotSpot names the first in the table. */
static void refuse_first_handler(Verifier *verifier) {
    const Body *body = verifier->body;
    for (unsigned i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *handler = &body->handlers[i];
        if (handler->start <= verifier->bci && verifier->bci < handler->end &&
            !fits_handler(verifier, handler)) {
            check_arrival(verifier, handler->target,
                          "Stack map does not match the one at exception handler");
        }
    }
}

/* Whether the slots differ from those that the group saw last. */
static bool shows_anew(Verifier *verifier, HandlerGroup *group) {
    const FlowState *state = verifier->state;
    size_t size = verifier->body->max_slots * sizeof(Cell);
    count_work(verifier, verifier->body->max_slots);
    if (!group->seen) {
        check_state_count(verifier, ++verifier->state_count);
        group->seen = arena_allocate(&verifier->method_arena, sizeof(FlowState) + size);
    } else if (group->seen->constructing == state->constructing &&
               memcmp(group->seen->cells, state->cells, size) == 0) {
        return false;
    }
    memcpy(group->seen, state, sizeof(FlowState) + size);
    return true;
}

static void check_catches(Verifier *verifier) {
    Cell bottom = verifier->operands[0];
    uint16_t depth = verifier->state->depth;
    verifier->first_depth = verifier->state->depth = 1;
    EACH_HANDLER_GROUP (group, &verifier->groups, verifier->bci) {
        size_t count = shows_anew(verifier, group) ? group->handlers.count : 0;
        for (size_t i = 0; i < count; i++) {
            if (!fits_handler(verifier, group->handlers.items[i])) {
                refuse_first_handler(verifier);
            }
        }
    }
    verifier->operands[0] = bottom;
    verifier->state->depth = depth;
}

static void adopt_frame(Verifier *verifier, const Declared *frame, bool falls_in) {
    verifier->first_depth = verifier->state->depth;
    const char *reason = falls_in ? misfit(verifier, frame) : NULL;
    if (reason) {
        REFUSE(verifier, "Instruction type does not match stack map", NULL, reason, true,
               .declared = frame);
    }
    memcpy(verifier->state, frame->state, flow_used_size(verifier->body, frame->state));
    verifier->slot_count = frame->slot_count;
}

/* A constructor may throw after it has done its work, so handlers must also fit the state after
   it, and may not count on `this` having been built. */
static void check_catches_after_call(Verifier *verifier, bool was_constructing) {
    bool constructing = verifier->state->constructing;
    verifier->state->constructing = was_constructing;
    check_catches(verifier);
    verifier->state->constructing = constructing;
}

static void check_instruction(Verifier *verifier, const Bytecode *instruction) {
    if (instruction->opcode == OP_JSR || instruction->opcode == OP_RET) {
        REFUSE(verifier, TEXT(verifier, "Bad instruction: %02x", instruction->written));
    }
    bool constructing = verifier->state->constructing;
    check_operands(verifier, instruction);
    apply_rule(verifier, instruction);
    OperandFormat format = opcode_info[instruction->opcode].format;
    if (format >= OPERANDS_BRANCH && format <= OPERANDS_LOOKUP) {
        check_jumps(verifier, instruction);
    } else if (instruction->opcode == OP_INVOKESPECIAL) {
        count_work(verifier, verifier->body->max_slots + verifier->state->depth);
        check_catches_after_call(verifier, constructing);
    }
}

static void check_variable_ranges(Verifier *verifier) {
    Bytes table = attribute_find(verifier->body->attributes, "LocalVariableTable");
    for (uint32_t at = 2; at < table.length; at += 10) {
        unsigned start = read_big_endian_16(table.data + at);
        unsigned length = read_big_endian_16(table.data + at + 2);
        if (!starts_instruction(verifier, start)) {
            refuse_format(verifier,
                          TEXT(verifier, "Illegal local variable table start_pc %u", start));
        }
        if (start + length != verifier->body->code_length &&
            !starts_instruction(verifier, start + length)) {
            refuse_format(verifier,
                          TEXT(verifier, "Illegal local variable table length %u", length));
        }
    }
}

void check_method(Verifier *verifier) {
    const Body *body = verifier->body;
    check_variable_ranges(verifier);
    unsigned frame_count = read_stack_map(verifier);
    verifier->groups = handler_groups_of(body, &verifier->method_arena);
    bool falls_in = true;
    unsigned checked_leaf = 0; /* whose handlers the slots are known to fit */
    Bytecode instruction;
    for (verifier->bci = 0; verifier->bci < body->code_length;
         verifier->bci += instruction.length) {
        const Declared *frame = verifier->declared[verifier->bci];
        if (frame) {
            adopt_frame(verifier, frame, falls_in);
        } else if (!falls_in) {
            REFUSE(verifier, "Expecting a stack map frame");
        }
        decode_leniently(body, verifier->bci, &instruction);
        unsigned leaf = handler_groups_leaf(&verifier->groups, verifier->bci);
        if (frame || leaf != checked_leaf) {
            check_catches(verifier);
        }
        check_instruction(verifier, &instruction);
        checked_leaf = flow_may_write_slots(instruction.opcode) ? 0 : leaf;
        falls_in = !(opcode_info[instruction.opcode].flags & ENDS_FLOW);
    }
    if (falls_in) {
        REFUSE(verifier, "Control flow falls through code end");
    }
    check_map_complexity(verifier, frame_count);
}
