#include "vm/classfile/liveness.h"

#include "protocol/bytecode/bytecode.h"
#include "vm/classfile/handler_groups.h"

/* A depth-first search of the instructions, for a load of one slot. */
typedef struct Search {
    const Body *body;
    Arena arena;
    HandlerGroups groups;
    bool *seen; /* by offset */
    VECTOR(unsigned) waiting;
    bool has_returned; /* from a subroutine */
} Search;

static Bytecode instruction_at(const Body *body, unsigned bci) {
    Bytecode instruction;
    INVARIANT(bytecode_decode(body->code, body->code_length, bci, &instruction));
    return instruction;
}

static void reach(Search *search, unsigned bci) {
    if (bci < search->body->code_length && !search->seen[bci]) {
        search->seen[bci] = true;
        VECTOR_PUSH_IN(&search->arena, &search->waiting, bci);
    }
}

/* A group that has been followed is emptied, so that each handler is looked at once. */
static void reach_handlers(Search *search, unsigned bci) {
    EACH_HANDLER_GROUP (group, &search->groups, bci) {
        VECTOR_EACH (handler, &group->handlers) {
            reach(search, (*handler)->target);
        }
        group->handlers.count = 0;
    }
}

/* A subroutine is taken to return to every jsr, which can only make more slots live. */
static void reach_return_addresses(Search *search) {
    for (unsigned bci = 0; !search->has_returned && bci < search->body->code_length;) {
        Bytecode instruction = instruction_at(search->body, bci);
        bci += instruction.length;
        if (instruction.opcode == OP_JSR) {
            reach(search, bci);
        }
    }
    search->has_returned = true;
}

static void reach_successors(Search *search, unsigned bci, const Bytecode *instruction) {
    if (instruction->opcode == OP_RET) {
        reach_return_addresses(search);
    }
    if (instruction->target >= 0) {
        reach(search, (unsigned)instruction->target);
    }
    for (uint32_t index = 0; index < instruction->case_count; index++) {
        reach(search, (unsigned)bytecode_case(instruction, bci, index).target);
    }
    if (!(opcode_info[instruction->opcode].flags & ENDS_FLOW)) {
        reach(search, bci + instruction->length);
    }
}

static bool finds_load(Search *search, unsigned slot) {
    while (search->waiting.count) {
        unsigned bci = VECTOR_POP(&search->waiting);
        Bytecode instruction = instruction_at(search->body, bci);
        if (instruction.opcode == OP_ALOAD && instruction.index == slot) {
            return true;
        }
        /* Thread.stop can throw at any instruction. */
        reach_handlers(search, bci);
        if (instruction.opcode != OP_ASTORE || instruction.index != slot) {
            reach_successors(search, bci, &instruction);
        }
    }
    return false;
}

static bool is_live(const Body *body, unsigned bci, unsigned slot) {
    Search search = {.body = body};
    search.groups = handler_groups_of(body, &search.arena);
    search.seen = ARENA_ARRAY(&search.arena, bool, body->code_length);
    reach(&search, bci);
    bool found = finds_load(&search, slot);
    arena_release(&search.arena);
    return found;
}

const bool *liveness_at(const Body *body, unsigned bci, Arena *arena) {
    bool *live = ARENA_ARRAY(arena, bool, body->max_slots + 1);
    /* Only the slots that some instruction loads are worth a search. */
    for (unsigned at = 0; at < body->code_length;) {
        Bytecode instruction = instruction_at(body, at);
        if (instruction.opcode == OP_ALOAD) {
            live[instruction.index] = true;
        }
        at += instruction.length;
    }
    for (unsigned slot = 0; slot < body->max_slots; slot++) {
        live[slot] = live[slot] && is_live(body, bci, slot);
    }
    return live;
}
