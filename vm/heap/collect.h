/* When to collect, and what each collection did. */
#pragma once

#include "vm/heap/references.h"
#include "vm/heap/sizing.h"

typedef struct CollectionRecord {
    uint64_t count;
    uint64_t total_nanoseconds;
    uint64_t longest_nanoseconds;
    /* Of the latest one. Times are on the monotonic clock. */
    const char *cause;
    uint64_t start_time;
    uint64_t end_time;
    SpaceUsage before[SPACE_COUNT];
    SpaceUsage after[SPACE_COUNT];
} CollectionRecord;

/* By Collection. They change only at a safepoint. */
extern CollectionRecord collection_records[COLLECT_FULL + 1];
extern SpaceUsage collection_peaks[SPACE_COUNT];
extern uint64_t collection_freed_bytes;

extern bool is_collecting;

/* Hears of each collection, at its safepoint. */
typedef void CollectionListener(Collection kind, const CollectionRecord *record);
extern CollectionListener *_Atomic collection_listener;

/* Measures every space, and raises the peaks. */
void collection_measure(SpaceUsage usage[SPACE_COUNT]);

/* Collects as hard as it must to make room. False when nothing can. Throws nothing. */
bool collect_for(Thread *thread, Demand demand);
/* As large_arrays_reuse, after a minor collection if that may help. Throws nothing. */
Object *collect_for_large_array(Thread *thread, Class *class, int32_t length);
/* A full collection that also releases dead slots, for when memory outside the heap is short. */
void collect_releasing_slots(Thread *thread, const char *cause);
/* One that clears every soft reference as well. */
void collect_everything(Thread *thread, const char *cause);
/* Counts an allocation, and collects at every options.collect_every-th. */
void collect_for_stress(Thread *thread);

/* The steps, each at a safepoint with the allocation buffers retired. */
size_t minor_collect(void); /* returns the number of frames that it scanned */
void full_collect(SoftPolicy policy, bool releases_dead_slots, Demand demand);
/* Every reference from outside the heap, weak ones too. */
void full_visit_roots(RootVisitor *visitor);
/* Ends the process at the first broken invariant. */
void heap_verify(const char *when);
