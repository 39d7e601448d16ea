/* The shape of a recursion, worked out from the sites of its frames alone. */
#pragma once

#include "protocol/dump/overflow.h"

typedef struct RecursionMember {
    uint32_t index; /* of its outermost frame in the recursion */
    uint32_t count; /* of its frames */
} RecursionMember;

enum { RECURSION_LAST_TURNS = 1002 };

/* A turn is a frame of the first member. */
typedef struct Recursion {
    /* The frames repeat in a fixed order. Otherwise the members are the commonest methods. */
    bool is_regular;
    VECTOR(RecursionMember) members; /* in the order of calling; none if nothing recurses */
    VECTOR(uint32_t) last_turns;     /* at most RECURSION_LAST_TURNS, innermost first */
    uint32_t innermost;              /* the recursion's; the frames within are the last calls */
} Recursion;

Recursion recursion_find(const OverflowStack *stack, Arena *arena);
