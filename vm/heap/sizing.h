/* How large each space is. Sizes follow from what survives, never from time, so a run repeats.
   The capacities never add up to more than -Xmx. Changes happen at a safepoint, unless a function
   says otherwise. */
#pragma once

#include "vm/heap/spaces.h"

typedef struct Sizing {
    size_t initial;
    size_t maximum;
    size_t comfortable; /* up to here the heap grows rather than collect in full */
    size_t largest_young;
    Capacities first;
} Sizing;

extern Sizing sizing;

/* An allocation buffer stays in the first-level cache between its zeroing and its use. */
enum { LARGEST_BUFFER = 32 * 1024 };

/* Room for an OutOfMemoryError and a trace of 1,024 frames. */
enum { ERROR_RESERVE = 12 * 1024 };

/* An allocation that is waiting for a collection. */
typedef struct Demand {
    size_t size;
    bool old;      /* it may not go to eden */
    size_t margin; /* what it must leave free in old */
} Demand;

/* The largest heap that the options and the machine ask for. */
size_t sizing_wanted_maximum(void);
/* Reads the options. On failure it has printed the reason. */
bool sizing_initialize(void);
/* Halves a maximum that the user did not choose; false when that is not possible. */
bool sizing_settle_for_less(void);
/* Gives the reserved spaces their first capacities. On failure it has printed the reason. */
bool sizing_start(void);

size_t sizing_survivor(size_t young);
size_t sizing_maximum_of(Space space);
/* The capacities are committed, as those of a plan are. */
void sizing_apply(Capacities capacities);

/* The space that would take the allocation now, and whether it has the room. */
Region *demand_region(Demand demand);
bool demand_fits(Demand demand);

/* Whether a minor collection would probably promote more than -Xmx has room for. */
bool sizing_expects_overflow(void);
/* Grows the heap if minor collections cost too much for the size of eden. */
void sizing_after_minor(size_t survived, size_t promoted, size_t frames_scanned);
/* Makes room in old for `size` more bytes if the heap stays comfortable. */
bool sizing_grow_old(size_t size);
/* Makes room in old, up to -Xmx, while the other threads run. */
bool sizing_stretch_old(Demand demand);
/* For after a full collection that leaves `live` bytes in old. If the system refuses memory, the
   plan is that of a smaller -Xmx. */
Capacities sizing_plan(size_t live, Demand demand);
