/* The first question about a body analyses it and keeps the states before its blocks. Each answer
   replays one block, and is kept too. Threads that race just do the work twice. */
#include "vm/classfile/frame_map.h"

#include <string.h>

#include "vm/classfile/hooks.h"
#include "vm/classfile/kinds.h"

/* In a subroutine, what holds for one of its callers. */
typedef struct Variant {
    const struct Variant *next;
    const FlowState *state;
    const FrameMap *map;
} Variant;

typedef struct Answer {
    const FrameMap *merged;
    const Variant *variants; /* NULL when the caller makes no difference */
} Answer;

typedef struct Block {
    uint16_t start;
    const FlowState *states; /* NULL when unreachable */
} Block;

struct FrameMaps {
    Block *blocks;
    unsigned block_count;
    const Answer *_Atomic answers[]; /* by offset */
};

static const FlowRules kind_rules = {.step = kinds_step};

/* ---- Analysis ---- */

static FlowState *keep_state(const Body *body, const FlowState *state) {
    size_t size = flow_used_size(body, state);
    return memcpy(metaspace_allocate_for(body_pool(body), size), state, size);
}

static const FlowState *keep_states(const Body *body, const FlowState *list) {
    FlowState *kept = NULL;
    for (; list; list = list->next) {
        FlowState *copy = keep_state(body, list);
        copy->next = kept;
        kept = copy;
    }
    return kept;
}

static struct FrameMaps *analyse(const Body *body) {
    AUTO_RELEASE Arena arena = {0};
    Flow flow = {.rules = &kind_rules, .body = body, .arena = &arena};
    flow_run(&flow, kinds_at_entry(body, &arena));

    struct FrameMaps *maps = metaspace_allocate_for(
        body_pool(body), sizeof *maps + body->code_length * sizeof *maps->answers);
    for (unsigned bci = 0; bci < body->code_length; bci++) {
        maps->block_count += flow.starts_block[bci];
    }
    Block *block = maps->blocks = VERSION_ARRAY(body_pool(body), Block, maps->block_count);
    for (unsigned bci = 0; bci < body->code_length; bci++) {
        if (flow.starts_block[bci]) {
            *block++ = (Block){(uint16_t)bci, keep_states(body, flow.states[bci])};
        }
    }
    return maps;
}

/* ---- Answers ---- */

static const Block *block_of(const struct FrameMaps *maps, unsigned bci) {
    const Block *block = maps->blocks;
    for (unsigned count = maps->block_count; count > 1; count -= count / 2) {
        if (block[count / 2].start <= bci) {
            block += count / 2;
        }
    }
    return block;
}

/* The states before `bci`; none if it is unreachable or inside an instruction. */
static FlowState *replay(const Body *body, const Block *block, unsigned bci, Arena *arena) {
    Flow flow = {.rules = &kind_rules, .body = body, .arena = arena};
    FlowState *working = arena_allocate(arena, flow_state_size(body));
    FlowState *states = NULL;
    for (const FlowState *state = block->states; state; state = state->next) {
        memcpy(working, state, flow_used_size(body, state));
        Bytecode instruction;
        unsigned at = block->start;
        for (; at < bci; at += instruction.length) {
            bytecode_decode(body->code, body->code_length, at, &instruction);
            kinds_step(&flow, working, at, &instruction);
        }
        if (at == bci) {
            flow_join(&flow, &states, working, bci);
        }
    }
    return states;
}

/* The kind that a cell has in all the states from `first` up to `end`. */
static Kind common_kind(const FlowState *first, const FlowState *end, unsigned index) {
    Kind kind = cell_kind(first->cells[index]);
    for (const FlowState *state = first->next; state != end; state = state->next) {
        if (cell_kind(state->cells[index]) != kind) {
            return KIND_UNSET;
        }
    }
    return kind;
}

static const FrameMap *make_map(const Body *body, const FlowState *first, const FlowState *end) {
    unsigned count = body->max_slots + first->depth;
    FrameMap *map = metaspace_allocate_for(body_pool(body), sizeof(FrameMap) + count);
    map->depth = first->depth;
    for (unsigned i = 0; i < count; i++) {
        Kind kind = common_kind(first, end, i);
        /* Either half of a long or double is nothing without the other. */
        bool whole = kind == KIND_UPPER
                         ? i && kind_is_wide(map->kinds[i - 1])
                         : !kind_is_wide(kind) || common_kind(first, end, i + 1) == KIND_UPPER;
        map->kinds[i] = whole ? kind : KIND_UNSET;
    }
    return map;
}

static const Answer *make_answer(const Body *body, const struct FrameMaps *maps, unsigned bci) {
    static const Answer unreachable;
    AUTO_RELEASE Arena arena = {0};
    const FlowState *states = replay(body, block_of(maps, bci), bci, &arena);
    if (!states) {
        return &unreachable;
    }
    Answer *answer = VERSION_ARRAY(body_pool(body), Answer, 1);
    answer->merged = make_map(body, states, NULL);
    for (const FlowState *state = states; state && states->next; state = state->next) {
        Variant *variant = VERSION_ARRAY(body_pool(body), Variant, 1);
        *variant = (Variant){answer->variants, keep_state(body, state),
                             make_map(body, state, state->next)};
        answer->variants = variant;
    }
    return answer;
}

static bool holds_addresses(const Cell *cells, unsigned count, const Value *values) {
    for (unsigned i = 0; i < count; i++) {
        if (cell_kind(cells[i]) == KIND_RETURN_ADDRESS &&
            (!values || (unsigned)values[i].i != cell_detail(cells[i]))) {
            return false;
        }
    }
    return true;
}

const FrameMap *frame_map_at(Body *body, unsigned bci, const Value *slots, const Value *operands) {
    if (bci >= body->code_length) {
        return NULL;
    }
    struct FrameMaps *maps = body->maps;
    if (UNLIKELY(!maps)) {
        body->maps = maps = analyse(body);
    }
    const Answer *answer = maps->answers[bci];
    if (UNLIKELY(!answer)) {
        maps->answers[bci] = answer = make_answer(body, maps, bci);
    }
    for (const Variant *variant = answer->variants; variant; variant = variant->next) {
        const FlowState *state = variant->state;
        if (holds_addresses(state->cells, body->max_slots, slots) &&
            holds_addresses(state->cells + body->max_slots, state->depth, operands)) {
            return variant->map;
        }
    }
    return answer->merged;
}
