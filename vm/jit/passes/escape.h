/* Escape analysis: finds the objects that need not exist.

   A *candidate* is an allocation, or a phi that merges one, whose object is only read, written,
   tested, locked or held by frames. An object has one name at a time: a candidate that flows into a
   phi is dead after that edge. A phi is *mixed* if it may also give a real object, or null; those
   are only read.

   An object that is stored in a candidate escapes. Once that one is gone, another analysis may
   find it. */
#pragma once

#include "vm/jit/ir/ir.h"

/* A bit for each candidate. */
typedef uint64_t CandidateSet;
enum { MOST_CANDIDATES = 64 };

#define EACH_CANDIDATE(name, set)                                              \
    for (CandidateSet name##_rest = (set), name;                               \
         name##_rest && (name = (unsigned)__builtin_ctzll(name##_rest), true); \
         name##_rest &= name##_rest - 1)

typedef struct Candidate {
    Node *node;
    ObjectLayout *layout;
} Candidate;

typedef struct Escapes {
    Graph *graph;
    Candidate candidates[MOST_CANDIDATES];
    unsigned count;
    uint8_t *numbers;    /* by node id: a candidate's index plus 1 */
    uint32_t node_count; /* later nodes have no entry there */
    CandidateSet kept;   /* those that do not escape */
    CandidateSet mixed;
    /* By block id. */
    CandidateSet *live_in;
    CandidateSet *written;
} Escapes;

/* Returns whether any allocation can go. It chooses at most `limit` candidates. */
bool escapes_find(Escapes *escapes, Graph *graph, unsigned limit);

/* The candidates that the frames hold, and the virtual objects in them. */
CandidateSet escapes_in_state(const Escapes *escapes, State *state);
/* The index in the layout of what a load or store accesses; negative for the object's header. */
int layout_index(const ObjectLayout *layout, const Node *access);

/* The value's bit if it is a candidate that does not escape; otherwise 0. */
static inline CandidateSet escapes_bit(const Escapes *escapes, const Node *value) {
    unsigned number = value->id < escapes->node_count ? escapes->numbers[value->id] : 0;
    return number ? escapes->kept & (CandidateSet)1 << (number - 1) : 0;
}
