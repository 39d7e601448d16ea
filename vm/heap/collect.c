#include "vm/heap/collect.h"

#include <inttypes.h>
#include <string.h>

#include "vm/heap/hooks.h"
#include "vm/heap/large_arrays.h"
#include "vm/heap/roots.h"
#include "vm/options/log.h"
#include "vm/options/options.h"
#include "vm/threads/monitor.h"
#include "vm/threads/safepoint.h"

/* Under stress, objects live through a run of minor collections between two full ones. */
enum { STRESS_FULL_PERIOD = 16 };
/* As a class or a reference, four of these point to nothing. */
enum { POISON = 0xdb };

CollectionRecord collection_records[COLLECT_FULL + 1];
SpaceUsage collection_peaks[SPACE_COUNT];

uint64_t collection_freed_bytes;
CollectionListener *_Atomic collection_listener;
uint64_t heap_epoch;
bool is_collecting;

static CollectionSummary last_collection;
static size_t used_after_full;

/* One stop of the world, which may hold several collections. */
typedef struct Pause {
    Thread *thread;
    const char *cause;
    Demand demand;
    bool releases_dead_slots;
    bool collected[COLLECT_FULL + 1];
} Pause;

void collection_measure(SpaceUsage usage[SPACE_COUNT]) {
    for (Space space = 0; space < SPACE_COUNT; space++) {
        usage[space] = heap_usage(space);
        if (usage[space].used >= collection_peaks[space].used) {
            collection_peaks[space] = usage[space];
        }
    }
}

static size_t used_in(const SpaceUsage usage[SPACE_COUNT]) {
    size_t used = 0;
    for (Space space = 0; space < SPACE_METASPACE; space++) {
        used += usage[space].used;
    }
    return used;
}

CollectionSummary heap_last_collection(void) {
    return last_collection;
}

/* In the form of HotSpot's log, which tools read. */
static void log_collection(Collection kind) {
    const CollectionRecord *record = &collection_records[kind];
    log_print(&gc_log, "gc", "GC(%" PRIu64 ") Pause %s (%s) %zuM->%zuM(%zuM) %.3fms",
              heap_epoch - 1, kind == COLLECT_FULL ? "Full" : "Young", record->cause,
              last_collection.used_before / MIB, last_collection.used_after / MIB,
              heap_total_bytes() / MIB, (double)(record->end_time - record->start_time) / 1e6);
}

static void begin(Pause *pause, Collection kind) {
    CollectionRecord *record = &collection_records[kind];
    pause->collected[kind] = is_collecting = true;
    record->start_time = monotonic_nanoseconds();
    collection_measure(record->before);
    EACH_THREAD (thread) {
        heap_retire_buffer(thread);
        thread->allocated_before_collection = thread->allocated_bytes;
    }
    monitor_deflate_idle();
    if (options.verify_heap) {
        heap_verify("before a collection");
    }
}

static void end(const Pause *pause, Collection kind) {
    CollectionRecord *record = &collection_records[kind];
    roots_prune_young();
    references_end();
    if (options.verify_heap) {
        heap_verify(kind == COLLECT_FULL ? "after a full collection" : "after a minor collection");
    }
    collection_measure(record->after);
    last_collection = (CollectionSummary){used_in(record->before), used_in(record->after)};
    record->end_time = monotonic_nanoseconds();
    uint64_t duration = record->end_time - record->start_time;
    record->count++;
    record->cause = pause->cause;
    heap_epoch++;
    is_collecting = false;
    record->total_nanoseconds += duration;
    record->longest_nanoseconds = LARGER(record->longest_nanoseconds, duration);
    collection_freed_bytes += last_collection.used_before - last_collection.used_after;
    CollectionListener *listener = collection_listener;
    if (listener) {
        listener(kind, record);
    }
    if (gc_log.enabled) {
        log_collection(kind);
    }
}

static void run_full(Pause *pause, SoftPolicy policy) {
    begin(pause, COLLECT_FULL);
    jit_before_full_collection();
    large_arrays_forget();
    bool releases_dead_slots = pause->releases_dead_slots || policy == SOFT_CLEAR_ALL;
    if (releases_dead_slots) {
        frozen_slots_weaken();
    }
    full_collect(policy, releases_dead_slots, pause->demand);
    frozen_slots_restore();
    end(pause, COLLECT_FULL);
    used_after_full = last_collection.used_after;
}

static void run_minor(Pause *pause) {
    begin(pause, COLLECT_MINOR);
    size_t old_before = region_used(OLD);
    large_arrays_before_minor();
    size_t frames_scanned = minor_collect();
    large_arrays_after_minor(OLD->base + old_before);
    sizing_after_minor(region_used(SURVIVOR), region_used(OLD) - old_before, frames_scanned);
    bool old_fits = sizing_grow_old(0);
    if (!old_fits) {
        /* Until the full collection, so that no figure shows a space as more than full. */
        OLD->end = OLD->top;
    }
    end(pause, COLLECT_MINOR);
    if (!old_fits) {
        run_full(pause, SOFT_KEEP_RECENT);
    }
}

static void resume(const Pause *pause) {
    safepoint_end(pause->thread);
    for (Collection kind = COLLECT_MINOR; kind <= COLLECT_FULL; kind++) {
        if (pause->collected[kind] && debug_wants(DEBUG_COLLECTIONS)) {
            debug_on_collection(pause->thread, kind == COLLECT_FULL);
        }
    }
}

static void run(Pause *pause, Collection kind, SoftPolicy policy) {
    if (kind == COLLECT_MINOR) {
        run_minor(pause);
    } else {
        run_full(pause, policy);
    }
}

static void collect_on_request(Pause pause, Collection kind, SoftPolicy policy) {
    if (!pause.thread->critical_depth) {
        safepoint_begin(pause.thread);
        run(&pause, kind, policy);
        resume(&pause);
    }
}

void heap_collect(Thread *thread, Collection kind, const char *cause) {
    collect_on_request((Pause){.thread = thread, .cause = cause}, kind, SOFT_KEEP_RECENT);
}

void collect_releasing_slots(Thread *thread, const char *cause) {
    collect_on_request((Pause){.thread = thread, .cause = cause, .releases_dead_slots = true},
                       COLLECT_FULL, SOFT_KEEP_RECENT);
}

void collect_everything(Thread *thread, const char *cause) {
    collect_on_request((Pause){.thread = thread, .cause = cause}, COLLECT_FULL, SOFT_CLEAR_ALL);
}

static bool make_room(Pause *pause) {
    Demand demand = pause->demand;
    /* Another thread may have collected while this one waited. */
    if (demand_fits(demand) ||
        (demand_region(demand) == OLD && sizing_grow_old(demand.size + demand.margin))) {
        return true;
    }
    if (demand_region(demand) == EDEN && !sizing_expects_overflow()) {
        run_minor(pause);
    }
    if (!demand_fits(demand) && !pause->collected[COLLECT_FULL]) {
        run_full(pause, SOFT_KEEP_RECENT);
    }
    if (!demand_fits(demand)) {
        run_full(pause, SOFT_CLEAR_ALL);
    }
    return demand_fits(demand);
}

/* Dead slots go before the last moment, since what they hold may need a finalizer or a reference
   queue to run before it is free, and since a nearly full heap collects all the time. */
static bool memory_is_short(void) {
    return used_after_full > sizing.maximum / 4 * 3;
}

bool collect_for(Thread *thread, Demand demand) {
    Pause pause = {.thread = thread, .cause = "Allocation Failure", .demand = demand};
    safepoint_begin(thread);
    pause.releases_dead_slots = memory_is_short();
    bool fits = make_room(&pause);
    resume(&pause);
    return fits;
}

Object *collect_for_large_array(Thread *thread, Class *class, int32_t length) {
    HANDLE_SCOPE(thread);
    Pause pause = {.thread = thread, .cause = "Allocation Failure"};
    size_t size = array_size(class, length);
    Handle array = NULL;
    safepoint_begin(thread);
    if (large_arrays_may_hold(size) && !sizing_expects_overflow()) {
        run_minor(&pause);
        array = handle_new(thread, large_arrays_reuse(class, length));
    }
    collection_freed_bytes += array ? size : 0;
    resume(&pause);
    return handle_get(array);
}

/* Spoils what a space has just given up, so that a stale pointer fails at once. */
static void poison(Region *region, char *former_top) {
    char *end = SMALLER(former_top, region->end);
    if (end > region->top) {
        memset(region->top, POISON, (size_t)(end - region->top));
    }
}

/* Eden goes on from where it was, behind a gap, or new objects would hide the poison. */
static void poison_eden(char *former_start, char *former_top) {
    if (region_used(EDEN) || former_top > EDEN->base + region_capacity(EDEN) / 8) {
        poison(EDEN, former_top);
    } else if (former_top > EDEN->base) {
        memset(former_start, POISON, (size_t)(former_top - former_start));
        gap_make(EDEN->base, (size_t)(former_top - EDEN->base));
        EDEN->top = former_top;
    }
}

void collect_for_stress(Thread *thread) {
    static _Atomic uint64_t allocations;
    uint64_t count = ++allocations;
    if (count % options.collect_every || thread->critical_depth) {
        return;
    }
    safepoint_begin(thread);
    Heap former = heap;
    size_t gap = region_used(EDEN) ? gap_size((Object *)EDEN->base) : 0;
    bool full = count / options.collect_every % STRESS_FULL_PERIOD == 0;
    run(&(Pause){.thread = thread, .cause = "Stress"}, full ? COLLECT_FULL : COLLECT_MINOR,
        SOFT_KEEP_RECENT);
    poison_eden(EDEN->base + gap, former.regions[SPACE_EDEN].top);
    poison(&heap.regions[former.survivor], former.regions[former.survivor].top);
    poison(OLD, former.regions[SPACE_OLD].top);
    safepoint_end(thread);
}
