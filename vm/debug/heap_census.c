/* The queries that count: spaces, stacks, ages, histograms, lists of objects, and growth since a
 * mark. */
#include "vm/debug/heap_survey.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/debug/threads.h"
#include "vm/heap/collect.h"
#include "vm/heap/metaspace.h"
#include "vm/runtime/monitor.h"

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
    DebugThreads records = threads_list(call->arena);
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
        .space = survey_space(heap_space_of(found)),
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

ALWAYS_INLINE void add(TargetTally *tally, size_t size) {
    tally->count++;
    tally->bytes += (int64_t)size;
}

ALWAYS_INLINE void count_by_age(void *tallies, Object *object, size_t size) {
    add((TargetTally *)tallies + (object->status & STATUS_AGE_MASK), size);
}

JdwpError live_heap_ages(TargetCall *call, bool live_only, TargetTally out[TARGET_AGES]) {
    STOP_THE_WORLD();
    AUTO_SURVEY Survey survey = {0};
    JDWP_TRY(survey_begin(&survey, call,
                          (TargetHeapFilter){.spaces = JDWP_SPACE_YOUNG, .live_only = live_only}));
    return survey_each(&survey, count_by_age, out);
}

ALWAYS_INLINE void count_by_class(void *rows, Object *object, size_t size) {
    TargetGrowth *row = (TargetGrowth *)rows + metaspace_class_index(object_class(object));
    add(is_young(object) ? &row->young : &row->old, size);
}

/* A row for each class that has instances. */
static JdwpError take_census(TargetCall *call, TargetHeapFilter filter, TargetGrowths *out) {
    STOP_THE_WORLD();
    AUTO_SURVEY Survey survey = {0};
    JDWP_TRY(survey_begin(&survey, call, filter));
    TargetGrowth *rows = ARENA_ARRAY(call->arena, TargetGrowth, metaspace_class_limit());
    JDWP_TRY(survey_each(&survey, count_by_class, rows));
    for (size_t index = 0; index < metaspace_class_limit(); index++) {
        if (rows[index].young.count || rows[index].old.count) {
            rows[index].class_id = ids_of_class(metaspace_class_at(index));
            VECTOR_PUSH_IN(call->arena, out, rows[index]);
        }
    }
    return JDWP_OK;
}

JdwpError live_heap_histogram(TargetCall *call, TargetHeapFilter filter, TargetHistogram *out) {
    TargetGrowths census = {0};
    JDWP_TRY(take_census(call, filter, &census));
    VECTOR_EACH (row, &census) {
        TargetTally sum = {row->young.count + row->old.count, row->young.bytes + row->old.bytes};
        if (!filter.class_id || filter.class_id == row->class_id) {
            VECTOR_PUSH_IN(call->arena, out, (TargetClassTally){row->class_id, sum});
        }
    }
    return JDWP_OK;
}

typedef struct Listing {
    Arena *arena;
    Class *class; /* NULL for any */
    uint64_t skip;
    uint64_t limit;
    TargetPage *page;
} Listing;

ALWAYS_INLINE void list_object(void *context, Object *object, UNUSED size_t size) {
    Listing *listing = context;
    TargetPage *page = listing->page;
    if ((!listing->class || object_class(object) == listing->class) &&
        page->total++ >= listing->skip && page->objects.count < listing->limit) {
        VECTOR_PUSH_IN(listing->arena, &page->objects, ids_value(object));
    }
}

JdwpError live_heap_objects(TargetCall *call, TargetHeapFilter filter, uint64_t skip,
                            uint64_t limit, TargetPage *out) {
    STOP_THE_WORLD();
    Listing listing = {call->arena, NULL, skip, limit, out};
    if (filter.class_id) {
        JDWP_TRY(ids_class(filter.class_id, &listing.class));
    }
    AUTO_SURVEY Survey survey = {0};
    JDWP_TRY(survey_begin(&survey, call, filter));
    return survey_each(&survey, list_object, &listing);
}

/* Growth is that of live objects; garbage would drown a leak. */
static const TargetHeapFilter ALL_LIVE = {.spaces = JDWP_SPACE_ALL, .live_only = true};

static TargetGrowths marked;

JdwpError live_heap_mark(TargetCall *call) {
    TargetGrowths census = {0};
    JDWP_TRY(take_census(call, ALL_LIVE, &census));
    marked.count = 0;
    VECTOR_EACH (row, &census) {
        VECTOR_PUSH(&marked, *row);
    }
    return JDWP_OK;
}

static TargetTally difference(TargetTally now, TargetTally before) {
    return (TargetTally){now.count - before.count, now.bytes - before.bytes};
}

static void add_change(TargetCall *call, TargetGrowths *out, TargetGrowth now,
                       const TargetGrowth *before) {
    if (before) {
        now.young = difference(now.young, before->young);
        now.old = difference(now.old, before->old);
    }
    if (now.young.count || now.young.bytes || now.old.count || now.old.bytes) {
        VECTOR_PUSH_IN(call->arena, out, now);
    }
}

JdwpError live_heap_diff(TargetCall *call, TargetGrowths *out) {
    if (!marked.count) {
        return JDWP_ERROR_NOT_FOUND;
    }
    TargetGrowths census = {0};
    JDWP_TRY(take_census(call, ALL_LIVE, &census));
    Table before = {0};
    VECTOR_EACH (row, &marked) {
        table_put(&before, row->class_id, row);
    }
    VECTOR_EACH (row, &census) {
        add_change(call, out, *row, table_remove(&before, row->class_id));
    }
    TABLE_EACH (gone, &before) {
        if (ids_class(gone->key, &(Class *){0}) == JDWP_OK) {
            add_change(call, out, (TargetGrowth){.class_id = gone->key}, gone->value);
        }
    }
    table_free(&before);
    return JDWP_OK;
}
