#include "vm/jit/front/flow.h"

#include "vm/jit/runtime/history.h"

/* Copying blocks until each loop has one entry can take exponential space. */
enum { MOST_TWINS = 4000 };

typedef VECTOR(uint32_t) Offsets;

void flow_bail_out(const Flow *flow, BailOut reason) {
    if (flow->body != flow->graph->body) {
        compilations_of(flow->body)->bailed = reason;
        reason = BAIL_NONE;
    }
    graph_bail_out(flow->graph, reason);
}

static void note_enclosing_loop(Flow *flow, Span loop) {
    VECTOR_EACH (known, &flow->nest) {
        if (known->start == loop.start) {
            known->end = loop.end;
            return;
        }
    }
    VECTOR_PUSH_IN(&flow->graph->arena, &flow->nest, loop);
    for (Span *at = &VECTOR_LAST(&flow->nest); at > flow->nest.items && at[-1].start > loop.start;
         at--) {
        at[0] = at[-1];
        at[-1] = loop;
    }
}

static void find_block_starts(Flow *flow, uint32_t entry) {
    const Body *body = flow->body;
    for (uint32_t bci = 0; bci < body->code_length;) {
        Bytecode instruction = body_instruction(body, bci);
        if (instruction.opcode == OP_JSR || instruction.opcode == OP_RET) {
            flow_bail_out(flow, BAIL_SUBROUTINE);
        }
        for (uint32_t i = 0; i < instruction.case_count; i++) {
            flow->starts_block[bytecode_case(&instruction, bci, i).target] = true;
        }
        bci += instruction.length;
        if (instruction.target >= 0) {
            flow->starts_block[instruction.target] = true;
            if ((uint32_t)instruction.target < entry && entry < bci) {
                note_enclosing_loop(flow, (Span){instruction.target, bci});
            }
        }
        flow->starts_block[bci] |=
            instruction.target >= 0 || (opcode_info[instruction.opcode].flags & ENDS_FLOW);
    }
    for (unsigned i = 0; i < body->handler_count; i++) {
        flow->starts_block[body->handlers[i].target] = true;
    }
    flow->starts_block[entry] = flow->starts_block[body->code_length] = true;
}

static FlowBlock **place_of(const Flow *flow, uint32_t from_copy, uint32_t bci) {
    uint32_t copy = 0;
    while (copy < from_copy && flow->nest.items[copy].start < bci &&
           bci < flow->nest.items[copy].end) {
        copy++;
    }
    return &flow->blocks_at[copy * flow->body->code_length + bci];
}

FlowBlock *flow_target(const FlowBlock *from, uint32_t bci) {
    FlowBlock *const *target = from->successors.items;
    while ((*target)->start != bci) {
        target++;
    }
    return *target;
}

/* Keeps the offsets distinct and in falling order, so that blocks come out in bytecode order. */
static void add_target(Flow *flow, Offsets *targets, uint32_t bci) {
    VECTOR_EACH (known, targets) {
        if (*known == bci) {
            return;
        }
    }
    VECTOR_PUSH_IN(&flow->graph->arena, targets, bci);
    for (uint32_t *at = &VECTOR_LAST(targets); at > targets->items && at[-1] < bci; at--) {
        at[0] = at[-1];
        at[-1] = bci;
    }
}

static void add_handlers(Flow *flow, Offsets *targets, uint32_t bci, Opcode opcode) {
    if (!(opcode_info[opcode].flags & MAY_THROW) || opcode == OP_MONITOREXIT ||
        opcode_is_return(opcode)) {
        return;
    }
    for (unsigned i = 0; i < flow->body->handler_count; i++) {
        const ExceptionHandler *handler = &flow->body->handlers[i];
        if (handler->start <= bci && bci < handler->end) {
            add_target(flow, targets, handler->target);
        }
    }
}

/* Finds the block's end too. */
static Offsets targets_of(Flow *flow, FlowBlock *block) {
    Offsets targets = {0};
    Bytecode last;
    block->end = block->start;
    do {
        last = body_instruction(flow->body, block->end);
        if (flow->catches) {
            add_handlers(flow, &targets, block->end, last.opcode);
        }
        block->last = block->end;
        block->end += last.length;
    } while (!flow->starts_block[block->end]);
    for (uint32_t i = last.case_count; i-- > 0;) {
        add_target(flow, &targets, bytecode_case(&last, block->last, i).target);
    }
    if (last.target >= 0) {
        add_target(flow, &targets, last.target);
    }
    if (!(opcode_info[last.opcode].flags & ENDS_FLOW)) {
        add_target(flow, &targets, block->end);
    }
    return targets;
}

/* Weaves a header, which is on the search's path, into the block's chain of enclosing ones (Wei,
   Mao, Zou and Chen, 2007). */
static void enclose(FlowBlock *block, FlowBlock *header) {
    while (header && header != block && header != block->enclosing) {
        if (!block->enclosing || block->enclosing->path_depth < header->path_depth) {
            FlowBlock *outer = block->enclosing;
            block = block->enclosing = header;
            header = outer;
        } else {
            block = block->enclosing;
        }
    }
}

/* A block cannot be entered from outside a loop that the search has left. */
static FlowBlock *enterable(FlowBlock *block) {
    while (block && !block->path_depth && block->enclosing && !block->enclosing->path_depth) {
        block = block->twin;
    }
    return block;
}

static FlowBlock *visit(Flow *flow, FlowBlock **place, uint32_t depth) {
    Arena *arena = &flow->graph->arena;
    FlowBlock *block = ARENA_NEW(arena, FlowBlock);
    block->twin = *place;
    *place = block;
    flow->has_copies |= block->twin != NULL;
    if (block->twin && ++flow->twin_count > MOST_TWINS) {
        flow_bail_out(flow, BAIL_TOO_LARGE);
    }
    block->copy = (place - flow->blocks_at) / flow->body->code_length;
    block->start = (place - flow->blocks_at) % flow->body->code_length;
    block->path_depth = depth;
    Offsets targets = targets_of(flow, block);
    VECTOR_EACH (bci, &targets) {
        FlowBlock **target_place = place_of(flow, block->copy, *bci);
        FlowBlock *target = enterable(*target_place);
        if (!target) {
            target = visit(flow, target_place, depth + 1);
        }
        if (target->path_depth) {
            target->is_header = true;
            VECTOR_PUSH_IN(arena, &target->latches, block);
        }
        enclose(block, target->path_depth ? target : target->enclosing);
        target->predecessor_count++;
        VECTOR_PUSH_IN(arena, &block->successors, target);
    }
    block->path_depth = 0;
    VECTOR_PUSH_IN(arena, &flow->order, block);
    return block;
}

static void note_stores(const Flow *flow, const FlowBlock *block, bool *assigned) {
    for (uint32_t bci = block->start; bci < block->end;) {
        Bytecode instruction = body_instruction(flow->body, bci);
        if ((instruction.opcode >= OP_ISTORE && instruction.opcode <= OP_ASTORE) ||
            instruction.opcode == OP_IINC) {
            assigned[instruction.index] = true;
        }
        bci += instruction.length;
    }
}

/* The loops that come later have been measured. The extent may include blocks outside the loop. */
static void measure_loop(Flow *flow, FlowBlock *header) {
    VECTOR_EACH (latch, &header->latches) {
        header->last_index = LARGER(header->last_index, (*latch)->index);
    }
    header->assigned = ARENA_ARRAY(&flow->graph->arena, bool, flow->body->max_slots);
    for (uint32_t i = header->index; i <= header->last_index; i++) {
        header->last_index = LARGER(header->last_index, flow->order.items[i]->last_index);
        note_stores(flow, flow->order.items[i], header->assigned);
    }
}

void flow_analyze(Flow *flow, Graph *graph, Body *body, uint32_t entry, bool catches) {
    *flow = (Flow){.graph = graph, .body = body, .catches = catches};
    flow->starts_block = ARENA_ARRAY(&graph->arena, bool, body->code_length + 1);
    find_block_starts(flow, entry);
    flow->blocks_at =
        ARENA_ARRAY(&graph->arena, FlowBlock *, (flow->nest.count + 1) * body->code_length);
    flow->has_copies = entry;
    visit(flow, place_of(flow, flow->nest.count, entry), 1);

    FlowBlock **order = flow->order.items;
    for (size_t low = 0, high = flow->order.count; low < high--; low++) {
        FlowBlock *first = order[high];
        order[high] = order[low];
        order[low] = first;
        order[low]->index = low;
        order[high]->index = high;
    }
    for (size_t i = flow->order.count; i-- > 0;) {
        if (order[i]->is_header) {
            measure_loop(flow, order[i]);
        }
    }
}
