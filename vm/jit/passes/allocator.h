/* The register allocator's state, shared by its files. */
#pragma once

#include "vm/jit/machine.h"
#include "vm/jit/passes/lifetime.h"

/* A live value that is in no register, or in one that is not dirty, is in its slot. */
typedef struct Assignment {
    Node *values[REGISTER_COUNT];
    uint32_t occupied;
    uint32_t dirty;
} Assignment;

typedef struct Move {
    Node *value;
    Location from; /* NOWHERE for a constant */
    Location to;
} Move;

typedef struct Allocator {
    Graph *graph;
    Block *block;
    uint32_t position;
    Assignment now;
    uint32_t locked;     /* registers that the node in hand needs */
    NodeList references; /* those that have been live in the block so far */
    VECTOR(Lifetime *) slots;
    VECTOR(Move) moves;
} Allocator;

#define EACH_REGISTER(name, mask)             \
    for (uint32_t name##_rest = (mask), name; \
         name##_rest && (name = __builtin_ctz(name##_rest), true); name##_rest &= name##_rest - 1)

static inline uint32_t registers_for(const Node *value) {
    return kind_is_floating(value->kind) ? VECTOR_REGISTERS : general_registers();
}

static inline void assignment_put(Assignment *assignment, unsigned place, Node *value, bool dirty) {
    assignment->values[place] = value;
    assignment->occupied |= 1U << place;
    assignment->dirty = (assignment->dirty & ~(1U << place)) | (uint32_t)dirty << place;
}

/* ---- registers.c ---- */

Location slot_of(Allocator *allocator, Node *value);
/* Where the value is now; NOWHERE for a constant. */
Location location_of(Allocator *allocator, Node *value);
/* Added to the distance of a use after the loop. No graph has as many positions. */
enum { OUTSIDE_LOOP = 1 << 20 };
/* Positions from `position` to the value's next use, going round the loop if need be. */
uint32_t distance_to_use(const Node *value, const Loop *loop, uint32_t position);

/* ---- edges.c ---- */

Assignment *choose_entry(Allocator *allocator, Block *block);
void append_move(Allocator *allocator, Move move);
/* Appends `moves` in an order that has the effect of doing all at once, and empties it. */
void flush_moves(Allocator *allocator);
/* Adds the moves that the block's one successor needs. */
void resolve_edge(Allocator *allocator, Block *block);

/* ---- records.c ---- */

/* These add to the graph's records, in the forms of runtime/safepoints.h. */
void record_state(Allocator *allocator, Node *node);
uint32_t record_references(Allocator *allocator);
