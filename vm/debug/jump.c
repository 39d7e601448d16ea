#include "vm/debug/jump.h"

#include "protocol/bytecode/bytecode.h"
#include "vm/classfile/attributes.h"
#include "vm/debug/values.h"

/* A search of the instructions that control can reach. Each is given the state that first arrives.
 */
typedef struct Search {
    const Body *body;
    Arena *arena;
    int32_t *states; /* by offset; UNREACHED, or else a number that is the searcher's to choose */
    VECTOR(uint32_t) waiting;
} Search;

enum { UNREACHED = 0, REACHED = -1 };

static Bytecode instruction_at(const Body *body, uint32_t bci) {
    Bytecode instruction;
    INVARIANT(bytecode_decode(body->code, body->code_length, bci, &instruction));
    return instruction;
}

static void reach(Search *search, uint32_t bci, int32_t state) {
    if (bci < search->body->code_length && search->states[bci] == UNREACHED) {
        search->states[bci] = state;
        VECTOR_PUSH_IN(search->arena, &search->waiting, bci);
    }
}

static Search search_from(const Body *body, uint32_t bci, Arena *arena) {
    Search search = {body, arena, ARENA_ARRAY(arena, int32_t, body->code_length), {0}};
    reach(&search, bci, REACHED);
    return search;
}

static void reach_handlers(Search *search, uint32_t bci, int32_t state) {
    for (unsigned i = 0; i < search->body->handler_count; i++) {
        const ExceptionHandler *handler = &search->body->handlers[i];
        if (handler->start <= bci && bci < handler->end) {
            reach(search, handler->target, state);
            if (!handler->class_index) {
                return;
            }
        }
    }
}

static void reach_successors(Search *search, uint32_t bci, const Bytecode *instruction,
                             int32_t state) {
    if (instruction->target >= 0) {
        reach(search, (uint32_t)instruction->target, state);
    }
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        reach(search, (uint32_t)bytecode_case(instruction, bci, i).target, state);
    }
    if (!(opcode_info[instruction->opcode].flags & ENDS_FLOW)) {
        reach(search, bci + instruction->length, state);
    }
}

/* ---- Monitors ---- */

/* An instruction's state is the offset after the monitorenter of its innermost block, if any. */
static bool are_in_one_block(const Body *body, uint32_t first, uint32_t second) {
    AUTO_RELEASE Arena arena = {0};
    Search search = search_from(body, 0, &arena);
    while (search.waiting.count) {
        uint32_t bci = VECTOR_POP(&search.waiting);
        Bytecode instruction = instruction_at(body, bci);
        int32_t block = search.states[bci];
        reach_handlers(&search, bci, block);
        if (instruction.opcode == OP_MONITORENTER) {
            block = (int32_t)bci + 1;
        } else if (instruction.opcode == OP_MONITOREXIT && block != REACHED) {
            block = search.states[block - 1];
        }
        reach_successors(&search, bci, &instruction, block);
    }
    return search.states[first] == search.states[second];
}

/* ---- Slots ---- */

static bool stores_into(const Bytecode *instruction, unsigned slot) {
    return instruction->opcode >= OP_ISTORE && instruction->opcode <= OP_ASTORE &&
           instruction->index == slot;
}

static bool loads_from(const Bytecode *instruction, unsigned slot) {
    return ((instruction->opcode >= OP_ILOAD && instruction->opcode <= OP_ALOAD) ||
            instruction->opcode == OP_IINC) &&
           instruction->index == slot;
}

/* Where the value that the slot has before the instruction `start` can get to. */
typedef struct Extent {
    const int32_t *states;
    bool is_read;
} Extent;

static Extent follow_value(const Body *body, uint32_t start, unsigned slot, Arena *arena) {
    Search search = search_from(body, start, arena);
    Extent extent = {search.states, false};
    while (search.waiting.count) {
        uint32_t bci = VECTOR_POP(&search.waiting);
        Bytecode instruction = instruction_at(body, bci);
        extent.is_read |= loads_from(&instruction, slot);
        reach_handlers(&search, bci, REACHED);
        if (!stores_into(&instruction, slot)) {
            reach_successors(&search, bci, &instruction, REACHED);
        }
    }
    return extent;
}

static bool is_read_from(const Body *body, uint32_t start, unsigned slot) {
    AUTO_RELEASE Arena arena = {0};
    return follow_value(body, start, slot, &arena).is_read;
}

static bool reaches_only_here(const FrameCursor *frame, uint32_t start, unsigned slot,
                              uint32_t target) {
    AUTO_RELEASE Arena arena = {0};
    Extent extent = follow_value(frame->body, start, slot, &arena);
    return extent.states[frame->bci] != UNREACHED && extent.states[target] == UNREACHED;
}

/* Whether each store that can have given the slot its value also leads to the target. The verifier
   has then checked the target's code against that value's type. */
static bool value_can_arise_at(const FrameCursor *frame, unsigned slot, uint32_t target) {
    if (slot < frame->method->argument_slots && reaches_only_here(frame, 0, slot, target)) {
        return false;
    }
    for (uint32_t bci = 0; bci < frame->body->code_length;) {
        Bytecode instruction = instruction_at(frame->body, bci);
        bci += instruction.length;
        if (stores_into(&instruction, slot) && reaches_only_here(frame, bci, slot, target)) {
            return false;
        }
    }
    return true;
}

static const LocalVariable *variable_at(const Body *body, unsigned slot, uint32_t bci,
                                        Arena *arena) {
    size_t count = 0;
    const LocalVariable *variables = body_variables(body, arena, &count);
    for (size_t i = 0; variables && i < count; i++) {
        if (variables[i].slot == slot && bci - variables[i].start < variables[i].length) {
            return &variables[i];
        }
    }
    return NULL;
}

/* Whether the slot holds another variable here, whose value would turn up under the wrong name. */
static bool changes_variable(const LocalVariable *here, const LocalVariable *there) {
    return there && (!here || here->name != there->name || here->descriptor != there->descriptor);
}

static bool suits_target(const FrameCursor *frame, unsigned slot, Kind wanted, uint32_t target) {
    AUTO_RELEASE Arena arena = {0};
    TypedValue held = frame_slot(frame, slot);
    const LocalVariable *here = variable_at(frame->body, slot, (uint32_t)frame->bci, &arena);
    const LocalVariable *there = variable_at(frame->body, slot, target, &arena);
    if (held.kind != wanted || changes_variable(here, there)) {
        return false;
    }
    return !kind_is_object(wanted) || value_can_arise_at(frame, slot, target) ||
           (there && wanted == KIND_REFERENCE &&
            values_fit_descriptor(held.value.object, frame->method->holder,
                                  there->descriptor->text));
}

static void explain_slot(const Body *body, unsigned slot, uint32_t target, Buffer *reason) {
    AUTO_RELEASE Arena arena = {0};
    const LocalVariable *variable = variable_at(body, slot, target, &arena);
    if (variable) {
        buffer_format(reason, "the code there reads the variable %s", variable->name->text);
    } else {
        buffer_format(reason, "the code there reads slot %u", slot);
    }
    buffer_append_text(reason, ", which has no value of its type yet");
}

/* ---- The plan ---- */

static bool has_subroutines(const Body *body) {
    for (uint32_t bci = 0; bci < body->code_length; bci += instruction_at(body, bci).length) {
        if (instruction_at(body, bci).opcode == OP_JSR) {
            return true;
        }
    }
    return false;
}

static const char *obstacle(const FrameCursor *frame, uint32_t target) {
    Body *body = frame->body;
    if (target >= body->code_length ||
        bytecode_start_of(body->code, body->code_length, target) != (int32_t)target) {
        return "no instruction starts there";
    }
    if (has_subroutines(body)) {
        return "the method has subroutines (jsr)";
    }
    const FrameMap *map = frame_map_at(body, target, NULL, NULL);
    if (!map) {
        return "no path through the method leads there";
    }
    if (map->depth) {
        return "the code there expects values on the operand stack";
    }
    if (!are_in_one_block(body, (uint32_t)frame->bci, target)) {
        return "that would enter or leave a synchronized block";
    }
    if (frame->method->name == SYMBOL("<init>") && frame_slot(frame, 0).kind != map->kinds[0]) {
        return "that would pass the call of super() or this()";
    }
    return NULL;
}

bool *jump_plan(const FrameCursor *frame, uint32_t target, Buffer *reason) {
    const char *refusal = obstacle(frame, target);
    if (refusal) {
        buffer_append_text(reason, refusal);
        return NULL;
    }
    Body *body = frame->body;
    const Kind *wanted = frame_map_at(body, target, NULL, NULL)->kinds;
    bool *zeroed = allocate_zeroed(body->max_slots + 1);
    for (unsigned slot = 0; slot < body->max_slots; slot++) {
        zeroed[slot] = wanted[slot] != KIND_UNSET && wanted[slot] != KIND_UPPER &&
                       !suits_target(frame, slot, wanted[slot], target);
        if (zeroed[slot] && is_read_from(body, target, slot)) {
            explain_slot(body, slot, target, reason);
            free(zeroed);
            return NULL;
        }
    }
    return zeroed;
}
