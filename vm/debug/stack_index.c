#include "vm/debug/stack_index.h"

/* Half a byte for each frame, and about a microsecond for the longest walk. */
enum { MILESTONE_GAP = 128 };

unsigned frame_monitor_count(const FrameCursor *frame) {
    if (frame->tier == TIER_INTERPRETED && !(frame->frame->flags & FRAME_HOLDS_MONITORS)) {
        return 0;
    }
    unsigned count = 0;
    while (frame_monitor(frame, count)) {
        count++;
    }
    return count;
}

void stack_index_build(StackIndex *index, Thread *thread) {
    uint32_t count = 0;
    index->milestones.count = index->compiled_bytes = index->monitor_count = 0;
    EACH_FRAME (cursor, thread) {
        if (count++ % MILESTONE_GAP == 0) {
            VECTOR_PUSH(&index->milestones, cursor);
        }
        index->compiled_bytes += cursor.tier == TIER_COMPILED ? frame_size(&cursor) : 0;
        index->monitor_count += frame_monitor_count(&cursor);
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
