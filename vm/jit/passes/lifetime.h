/* What liveness.c tells the register allocator about a value. Positions number the nodes in the
   order of the blocks. */
#pragma once

#include "vm/jit/ir/ir.h"

typedef struct Lifetime {
    uint32_t first; /* it is live nowhere outside these two */
    uint32_t last;
    VECTOR(uint32_t) uses; /* rising: where a warm instruction wants it in a register */
    struct Lifetime *web;  /* phis that never overlap share the slot of their web's root */
    Node *phi;             /* one that it flows into */
    Location hint;

    /* The allocator's. */
    Location slot;
    Location holder;   /* its register, or NOWHERE */
    uint32_t visit;    /* equals the graph's while `last_use` is about the block in hand */
    uint32_t last_use; /* UINT32_MAX when it outlives the block */
    struct Lifetime *next_in_slot;

    BlockList exposed; /* liveness.c's: other blocks that use it */
    NodeList members;  /* of a web's root */
} Lifetime;
