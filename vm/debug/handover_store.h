/* The stacks at which work was handed over. A program does that at few places, so equal ones are
   kept once, and a task's note is only a number. The store's size is bounded.

   Callers are inside. A Handover stays valid until the caller's next poll. */
#pragma once

#include "protocol/jdwp/jdwp.h"
#include "vm/core/class.h"

enum {
    /* The innermost ones, which hold the program's own: a request in a server has about 60. */
    HANDOVER_MOST_FRAMES = 64,
    /* Work that hands itself over again would make a chain without end. */
    HANDOVER_LONGEST_CHAIN = 8,
    /* Numbers run from 1 to below this. */
    HANDOVER_NUMBERS = 1 << 16,
};

typedef struct HandoverFrame {
    uint64_t method : 47; /* its address, or 0 once its class has been unloaded */
    int64_t bci : 17;     /* -1 in a native method, and in code that has been replaced */
} HandoverFrame;

typedef struct Handover {
    struct Handover *earlier; /* how the thread that did this came by its own work, or NULL */
    JdwpHandoverKind kind;
    bool is_cut; /* there were more frames, or earlier hand-overs */
    uint8_t frame_count;
    HandoverFrame *frames; /* innermost first */

    /* The store's own. */
    uint32_t number;
    uint8_t chain_length;
    bool is_needed;
    uint64_t hash;
    struct Handover *_Atomic shortened; /* the same with only the latest links, once made */
    struct Handover *next_in_bucket;
} Handover;

/* The store's copy, or NULL if it is full. Does not poll. */
Handover *handover_intern(const Handover *wanted);
Handover *handover_numbered(uint32_t number);

/* The rest run at a safepoint. */

bool handover_store_is_crowded(void);
/* A sweep frees all but those that have been kept since the last one, and their chains. */
void handover_keep(uint32_t number);
void handover_store_sweep(void);
/* The class's code has been replaced, or with `is_unloaded` the class is about to be freed. */
void handover_store_forget(const Class *class, bool is_unloaded);
