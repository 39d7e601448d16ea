/* How full the VM's memory is, and where an object lies. */
#include "vm/debug/heap_graph.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/debug/threads.h"
#include "vm/heap/collect.h"
#include "vm/heap/metaspace.h"
#include "vm/threads/monitor.h"
#include "vm/threads/safepoint.h"

static Thread *world_stop(void) {
    safepoint_begin(current_thread);
    return current_thread;
}

static void world_resume(Thread **thread) {
    safepoint_end(*thread);
}

/* Until the end of the enclosing block. Objects can move before it takes effect. */
#define STOP_THE_WORLD() \
    UNUSED Thread *stopper_ __attribute__((cleanup(world_resume))) = world_stop()

static TargetCollections collections_of(Collection kind) {
    const CollectionRecord *record = &collection_records[kind];
    return (TargetCollections){record->count, record->total_nanoseconds,
                               record->longest_nanoseconds};
}

JdwpError live_heap(TargetCall *call, TargetHeap *out) {
    static const char *const NAMES[SPACE_COUNT] = {"eden", "survivor0", "survivor1", "old",
                                                   "metaspace"};
    STOP_THE_WORLD();
    for (Space space = 0; space < SPACE_COUNT; space++) {
        SpaceUsage usage = heap_usage(space);
        VECTOR_PUSH_IN(call->arena, &out->spaces,
                       (TargetArea){NAMES[space], usage.used, usage.capacity});
    }
    out->minor = collections_of(COLLECT_MINOR);
    out->full = collections_of(COLLECT_FULL);
    return JDWP_OK;
}

/* Interpreted and compiled frames lie on two stacks, each with the whole limit; the fuller counts.
 */
static TargetStackUse measure_stack(const DebugThread *record) {
    Thread *thread = record->thread;
    bool has_frames = record->suspension == SUSPENSION_CONFIRMED;
    StackIndex frames = has_frames ? record->frames : (StackIndex){0};
    if (!has_frames) {
        stack_index_build(&frames, thread);
        stack_index_free(&frames);
    }
    size_t interpreted_bytes = (size_t)((char *)java_stack_top(thread) - thread->java_base);
    return (TargetStackUse){ids_of_object(thread->object),
                            LARGER(frames.compiled_bytes, interpreted_bytes), thread->stack_size,
                            (int32_t)frames.count};
}

JdwpError live_memory(TargetCall *call, TargetMemory *out) {
    STOP_THE_WORLD();
    TargetHeap whole = {0};
    JDWP_TRY(live_heap(call, &whole));
    VECTOR_EACH (space, &whole.spaces) {
        VECTOR_PUSH_IN(call->arena, &out->areas, *space);
    }
    TargetArea stacks = {.name = "thread stacks"};
    DebugThreads records = threads_list_platform(call->arena);
    VECTOR_EACH (record, &records) {
        VECTOR_PUSH_IN(call->arena, &out->stacks, measure_stack(*record));
        stacks.used += VECTOR_LAST(&out->stacks).used;
        stacks.capacity += VECTOR_LAST(&out->stacks).limit;
    }
    VECTOR_PUSH_IN(call->arena, &out->areas, stacks);
    return JDWP_OK;
}

JdwpError live_object_placement(UNUSED TargetCall *call, JdwpId object, TargetPlacement *out) {
    Object *found;
    JDWP_TRY(ids_object(object, &found));
    uint32_t status = found->status;
    uint32_t lock = found->lock;
    *out = (TargetPlacement){
        .space = jdwp_space_of(heap_space_of(found)),
        .age = status & STATUS_AGE_MASK,
        .size = object_size(found),
        .address = (uintptr_t)found,
        .header = (uint64_t)lock << 32 | status,
        .hash = (int32_t)(status >> STATUS_HASH_SHIFT),
        .is_inflated = lock & LOCK_INFLATED,
    };
    return JDWP_OK;
}

JdwpError live_collect(UNUSED TargetCall *call, bool full) {
    heap_collect(current_thread, full ? COLLECT_FULL : COLLECT_MINOR, "Debugger");
    return JDWP_OK;
}
