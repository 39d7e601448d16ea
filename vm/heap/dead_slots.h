/* A slot is dead when its method will not read it again. It normally keeps its object all the same,
   for a debugger to see. But HotSpot's compiled code does not, and programs rely on that, so when
   memory is short a full collection releases what only dead slots keep alive:

   1. It marks from every root but the dead slots.
   2. Each dead slot whose object is still unmarked is released (see walker.h).
   3. It marks from all of the threads' roots, as usual. */
#pragma once

#include "protocol/support/table.h"
#include "vm/threads/thread.h"

/* What has been learnt about the methods in one collection. A zeroed one is ready. */
typedef struct DeadSlots {
    Arena arena;
    Table live_at; /* by place in a body */
} DeadSlots;

/* The body is NULL for a native method. */
bool dead_slots_is_dead(DeadSlots *slots, Body *body, int32_t bci, unsigned slot);
/* For step 1: the frames' live slots, operands and monitors. The visitor sees copies. */
void dead_slots_visit_others(DeadSlots *slots, Thread *thread, RootVisitor *visitor);
/* For step 2. */
void dead_slots_release(DeadSlots *slots, Thread *thread, bool (*is_marked)(const Object *object));
void dead_slots_free(DeadSlots *slots);
