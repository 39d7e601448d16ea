#include "vm/debug/stack_index.h"

/* Half a byte for each frame, and about a microsecond for the longest walk. */
enum { MILESTONE_GAP = 128 };

void stack_index_build(StackIndex *index, Thread *thread) {
    uint32_t count = 0;
    index->milestones.count = 0;
    EACH_FRAME (cursor, thread) {
        if (count++ % MILESTONE_GAP == 0) {
            VECTOR_PUSH(&index->milestones, cursor);
        }
    }
    index->count = index->latest_depth = count;
}

FrameCursor stack_index_find(StackIndex *index, uint32_t depth) {
    INVARIANT(depth < index->count);
    uint32_t milestone_depth = depth - depth % MILESTONE_GAP;
    if (index->latest_depth > depth || index->latest_depth < milestone_depth) {
        index->latest = index->milestones.items[depth / MILESTONE_GAP];
        index->latest_depth = milestone_depth;
    }
    for (; index->latest_depth < depth; index->latest_depth++) {
        frame_next(&index->latest);
    }
    return index->latest;
}

void stack_index_free(StackIndex *index) {
    VECTOR_FREE(&index->milestones);
}
