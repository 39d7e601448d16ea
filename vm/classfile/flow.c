#include "vm/classfile/flow.h"

#include <string.h>

/* Clients replay a block to reach an instruction in it, so none is longer than about this. */
enum { LONGEST_BLOCK = 1024 };

Kind kind_of_letter(char letter) {
    static const Kind kinds[128] = {
        ['Z'] = KIND_INT,       ['B'] = KIND_INT,       ['C'] = KIND_INT,       ['S'] = KIND_INT,
        ['I'] = KIND_INT,       ['F'] = KIND_FLOAT,     ['J'] = KIND_LONG,      ['D'] = KIND_DOUBLE,
        ['L'] = KIND_REFERENCE, ['['] = KIND_REFERENCE, ['A'] = KIND_REFERENCE,
    };
    return kinds[(int)letter];
}

/* There is always room for a handler's exception, whatever max_stack says. */
size_t flow_state_size(const Body *body) {
    return sizeof(FlowState) + sizeof(Cell) * (body->max_slots + LARGER(body->max_stack, 1));
}

size_t flow_used_size(const Body *body, const FlowState *state) {
    return sizeof(FlowState) + sizeof(Cell) * (body->max_slots + state->depth);
}

void flow_shuffle(const Body *body, FlowState *state, const char *effect) {
    Cell *operands = state->cells + body->max_slots;
    Cell popped[4];
    size_t count = strcspn(effect, ">");
    state->depth -= count;
    memcpy(popped, operands + state->depth, count * sizeof(Cell));
    for (const char *letter = effect + count + 1; *letter; letter++) {
        operands[state->depth++] = popped[*letter - 'a'];
    }
}

void flow_replace(const Body *body, FlowState *state, Cell old, Cell new) {
    for (unsigned i = 0; i < body->max_slots + state->depth; i++) {
        if (state->cells[i] == old) {
            state->cells[i] = new;
        }
    }
}

static bool have_different_callers(const Body *body, const FlowState *first,
                                   const FlowState *second) {
    for (unsigned i = 0; i < body->max_slots + first->depth; i++) {
        if (first->cells[i] != second->cells[i] &&
            cell_kind(first->cells[i]) == KIND_RETURN_ADDRESS &&
            cell_kind(second->cells[i]) == KIND_RETURN_ADDRESS) {
            return true;
        }
    }
    return false;
}

static bool merge_into(Flow *flow, FlowState *into, const FlowState *state) {
    unsigned slots = flow->body->max_slots;
    bool changed = state->constructing && !into->constructing;
    into->constructing |= state->constructing;
    for (unsigned i = 0; i < slots + into->depth; i++) {
        Cell cell = into->cells[i];
        if (cell != state->cells[i]) {
            into->cells[i] = flow->rules->merge
                                 ? flow->rules->merge(flow, cell, state->cells[i], i >= slots)
                                 : KIND_UNSET;
            changed |= into->cells[i] != cell;
        }
    }
    return changed;
}

/* A merge may lose the return addresses that set a state apart from others in its list. */
static void absorb_alike(Flow *flow, FlowState **list, FlowState *merged) {
    for (FlowState **link = list; *link;) {
        if (*link != merged && !have_different_callers(flow->body, *link, merged)) {
            merge_into(flow, merged, *link);
            *link = (*link)->next;
            link = list;
        } else {
            link = &(*link)->next;
        }
    }
}

bool flow_join(Flow *flow, FlowState **list, const FlowState *state, unsigned bci) {
    if (flow->rules->arrive) {
        flow->rules->arrive(flow, state, *list, bci);
    }
    for (FlowState *other = *list; other; other = other->next) {
        if (!have_different_callers(flow->body, other, state)) {
            if (!merge_into(flow, other, state)) {
                return false;
            }
            other->changed = true;
            absorb_alike(flow, list, other);
            return true;
        }
    }
    FlowState *added = arena_allocate(flow->arena, flow_state_size(flow->body));
    memcpy(added, state, flow_used_size(flow->body, state));
    added->changed = true;
    added->next = *list;
    *list = added;
    flow->state_count++;
    return true;
}

static void reach(Flow *flow, const FlowState *state, unsigned bci) {
    if (flow_join(flow, &flow->states[bci], state, bci)) {
        flow->waiting[bci] = true;
    }
}

/* The first changed state of a list, which no longer counts as changed. */
static FlowState *take_changed(FlowState *list) {
    while (list && !list->changed) {
        list = list->next;
    }
    if (list) {
        list->changed = false;
    }
    return list;
}

static void reach_group(Flow *flow, const HandlerGroup *group) {
    for (FlowState *state; (state = take_changed(group->seen)); state->depth = 0) {
        state->depth = 1;
        VECTOR_EACH (handler, &group->handlers) {
            state->cells[flow->body->max_slots] =
                flow->rules->caught ? flow->rules->caught(flow, *handler) : KIND_REFERENCE;
            reach(flow, state, (*handler)->target);
        }
    }
}

static void reach_handlers(Flow *flow, FlowState *state, unsigned bci) {
    uint16_t depth = state->depth;
    state->depth = 0;
    EACH_HANDLER_GROUP (group, &flow->groups, bci) {
        if (flow_join(flow, &group->seen, state, bci)) {
            reach_group(flow, group);
        }
    }
    state->depth = depth;
}

static void reach_targets(Flow *flow, FlowState *state, unsigned bci, const Bytecode *instruction) {
    if (instruction->opcode == OP_JSR) {
        state->cells[flow->body->max_slots + state->depth++] =
            cell_of(KIND_RETURN_ADDRESS, bci + instruction->length);
    } else if (instruction->opcode == OP_RET) {
        /* An address is spent by returning to it, and sets no states apart from then on. */
        Cell address = state->cells[instruction->index];
        flow_replace(flow->body, state, address, KIND_UNSET);
        reach(flow, state, cell_detail(address));
    }
    if (instruction->target >= 0) {
        reach(flow, state, (unsigned)instruction->target);
    }
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        reach(flow, state, (unsigned)bytecode_case(instruction, bci, i).target);
    }
}

static void follow_block(Flow *flow, FlowState *state, unsigned bci) {
    const Body *body = flow->body;
    bool slots_changed = true;
    do {
        Bytecode instruction;
        bytecode_decode(body->code, body->code_length, bci, &instruction);
        if (slots_changed) {
            reach_handlers(flow, state, bci);
        }
        flow->rules->step(flow, state, bci, &instruction);
        slots_changed = flow_may_write_slots(instruction.opcode);
        reach_targets(flow, state, bci, &instruction);
        if (opcode_info[instruction.opcode].flags & ENDS_FLOW) {
            return;
        }
        bci += instruction.length;
    } while (!flow->starts_block[bci]);
    reach(flow, state, bci);
}

/* A block has one entry and one set of handlers, and may have many exits. */
static void find_blocks(Flow *flow) {
    const Body *body = flow->body;
    bool *starts = flow->starts_block = ARENA_ARRAY(flow->arena, bool, body->code_length + 1);
    flow->starts_handler = ARENA_ARRAY(flow->arena, bool, body->code_length);
    Bytecode instruction;
    for (unsigned bci = 0; bytecode_decode(body->code, body->code_length, bci, &instruction);
         bci += instruction.length) {
        starts[bci] |= bci % LONGEST_BLOCK + instruction.length >= LONGEST_BLOCK;
        if (instruction.target >= 0) {
            starts[instruction.target] = true;
        }
        for (uint32_t i = 0; i < instruction.case_count; i++) {
            starts[bytecode_case(&instruction, bci, i).target] = true;
        }
        if (opcode_info[instruction.opcode].flags & ENDS_FLOW) {
            starts[bci + instruction.length] = true;
        }
    }
    for (unsigned i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *handler = &body->handlers[i];
        starts[handler->start] = starts[handler->end] = starts[handler->target] = true;
        flow->starts_handler[handler->target] = true;
    }
    starts[0] = starts[body->code_length] = true;
}

/* One pass in the order of the code, so that all the changes in a loop go round together. */
static bool sweep(Flow *flow, FlowState *working) {
    const Body *body = flow->body;
    bool *end = flow->waiting + body->code_length;
    bool followed = false;
    for (bool *next = flow->waiting; (next = memchr(next, true, (size_t)(end - next)));) {
        unsigned bci = (unsigned)(next - flow->waiting);
        const FlowState *state = take_changed(flow->states[bci]);
        *next = state;
        if (state) {
            follow_block(flow, memcpy(working, state, flow_used_size(body, state)), bci);
            followed = true;
        }
    }
    return followed;
}

void flow_run(Flow *flow, const FlowState *entry) {
    const Body *body = flow->body;
    find_blocks(flow);
    flow->groups = handler_groups_of(body, flow->arena);
    flow->waiting = ARENA_ARRAY(flow->arena, bool, body->code_length + 1);
    flow->states = ARENA_ARRAY(flow->arena, FlowState *, body->code_length + 1);
    FlowState *working = arena_allocate(flow->arena, flow_state_size(body));
    reach(flow, entry, 0);
    while (sweep(flow, working)) {
    }
}
