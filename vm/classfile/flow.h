/* Forward dataflow over a body's slots and operands. Frame maps and the verifier of old class files
   share it, so the collector knows every reference that the verifier lets the code use.

   Subroutines are analysed for each caller. A place has several states as long as any two of them
   hold different return addresses in the same cell; others are merged. So the values in a real
   frame always tell which state it is in. */
#pragma once

#include "vm/classfile/frame_map.h"
#include "vm/classfile/handler_groups.h"

/* A Kind, and above it a detail: the offset of an uninitialised object's `new`, the offset that a
   return address leads to, or whatever the client knows about a reference. */
typedef uint32_t Cell;

enum { CELL_KIND_BITS = 4, DETAIL_THIS = 0x10000 /* a constructor's uninitialised receiver */ };

static inline Cell cell_of(Kind kind, unsigned detail) {
    return detail << CELL_KIND_BITS | kind;
}

static inline Kind cell_kind(Cell cell) {
    return cell & ((1 << CELL_KIND_BITS) - 1);
}

static inline unsigned cell_detail(Cell cell) {
    return cell >> CELL_KIND_BITS;
}

typedef struct FlowState {
    struct FlowState *next; /* at the same place */
    uint16_t depth;
    bool changed;      /* since it was last followed */
    bool constructing; /* on some path, this constructor has not yet called another */
    Cell cells[];      /* max_slots slots, then room for max_stack operands */
} FlowState;

typedef struct Flow Flow;

typedef struct FlowRules {
    /* Applies an instruction other than jsr and ret, for which it only checks. */
    void (*step)(Flow *flow, FlowState *state, unsigned bci, const Bytecode *instruction);
    /* The next three may be NULL when the client knows nothing about references. */
    Cell (*merge)(Flow *flow, Cell first, Cell second, bool operand); /* two that differ */
    Cell (*caught)(Flow *flow, const ExceptionHandler *handler);
    /* Sees each state before it is merged into one at `bci`, which is NULL at first. */
    void (*arrive)(Flow *flow, const FlowState *state, const FlowState *other, unsigned bci);
} FlowRules;

struct Flow {
    const FlowRules *rules;
    const Body *body;
    Arena *arena;
    bool *starts_block; /* by offset, as are the next three */
    bool *starts_handler;
    bool *waiting;        /* a state there has changed */
    FlowState **states;   /* before each reachable block */
    HandlerGroups groups; /* each has seen the merge of the states that may throw there */
    size_t state_count;   /* ever made */
};

/* The instructions must decode, and every target must be one of them. */
void flow_run(Flow *flow, const FlowState *entry);

size_t flow_state_size(const Body *body);
/* Without the room for more operands. */
size_t flow_used_size(const Body *body, const FlowState *state);
/* Merges a state into a list of them, and returns whether that changed. */
bool flow_join(Flow *flow, FlowState **list, const FlowState *state, unsigned bci);
/* Applies a stack effect written in lower-case letters, such as dup_x1's. */
void flow_shuffle(const Body *body, FlowState *state, const char *effect);
/* In slots and operands alike. */
void flow_replace(const Body *body, FlowState *state, Cell old, Cell new);

/* KIND_UNSET for void. Takes a descriptor's letter, or a stack effect's. */
Kind kind_of_letter(char letter);

static inline bool kind_is_wide(Kind kind) {
    return kind == KIND_LONG || kind == KIND_DOUBLE;
}

/* A constructor call initialises every copy of its receiver. */
static inline bool flow_may_write_slots(Opcode opcode) {
    return (opcode >= OP_ISTORE && opcode <= OP_ASTORE) || opcode == OP_INVOKESPECIAL;
}
