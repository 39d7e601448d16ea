/* Finds a stopped thread's frames by depth. A stack may hold millions, so only some are remembered,
   and the others are walked to. A zeroed index is empty. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/threads/walker.h"

typedef struct StackIndex {
    uint32_t count;
    /* Tallied on the way, to save other walks. */
    size_t compiled_bytes;
    size_t monitor_count;
    VECTOR(FrameCursor) milestones;
    FrameCursor latest; /* the last one found, since frames are mostly read in order */
    uint32_t latest_depth;
} StackIndex;

/* Replaces the index's content. It is good until the thread runs. */
void stack_index_build(StackIndex *index, Thread *thread);
/* The depth is less than the count. */
FrameCursor stack_index_find(StackIndex *index, uint32_t depth);
/* The counts stay. */
void stack_index_free(StackIndex *index);

unsigned frame_monitor_count(const FrameCursor *frame);
