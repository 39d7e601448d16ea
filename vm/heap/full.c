/* The full collection: mark, unload classes, then slide each space's live objects down, in order.

   An object's new address is its block's destination plus the marked words before it in that block.
   So headers hold no forwarding address, and one pass both updates references and moves. It takes a
   chunk at a time. Workers update their chunks at once, which is most of the work; each then moves
   its own as soon as the chunks that it will overwrite have moved. */
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "vm/heap/collect.h"
#include "vm/heap/hooks.h"
#include "vm/heap/mark.h"
#include "vm/heap/roots.h"
#include "vm/heap/thread_roots.h"
#include "vm/heap/walk.h"
#include "vm/heap/workers.h"
#include "vm/host/memory.h"

/* A block is the 512 bytes that one word of the bitmap covers. */
_Static_assert(MARKS_PER_WORD << REFERENCE_SHIFT == CARD_SIZE, "a block is a card");

/* Where only some processors have an instruction for it, the loader chooses between two
   compilations. */
#ifdef BIT_COUNT_FEATURE
#define COUNTS_BITS __attribute__((target_clones(BIT_COUNT_FEATURE, "default")))
#else
#define COUNTS_BITS
#endif

typedef struct Compactor {
    RootVisitor visitor;
    Marks marks;
    Reference *destinations; /* by block */
    Reference first_moved;   /* nothing below it moves, and null is below it */
    Reference young_start;
    bool frees_young; /* gives young memory back as fast as old takes more */
} Compactor;

COUNTS_BITS static size_t live_bytes(const uint64_t *marks, const Region *region) {
    size_t words = 0;
    for (size_t block = card_index(region->base); block < card_index(region->top + CARD_SIZE - 1);
         block++) {
        words += (size_t)__builtin_popcountll(marks[block]);
    }
    return words << REFERENCE_SHIFT;
}

/* Sends the region's live objects to `target`, and returns where they will end. */
COUNTS_BITS static char *assign(Compactor *compactor, const Region *region, char *target) {
    Reference next = reference_encode((Object *)target);
    for (size_t block = card_index(region->base); block < card_index(region->top + CARD_SIZE - 1);
         block++) {
        compactor->destinations[block] = next;
        next += (Reference)__builtin_popcountll(compactor->marks[block]);
    }
    return (char *)reference_decode(next);
}

ALWAYS_INLINE Reference relocated(const Compactor *compactor, Reference reference) {
    size_t block = reference / MARKS_PER_WORD;
    uint64_t before = compactor->marks[block] & (((uint64_t)1 << reference % MARKS_PER_WORD) - 1);
    return compactor->destinations[block] + (Reference)__builtin_popcountll(before);
}

COUNTS_BITS static void update_root(RootVisitor *visitor, Object **root) {
    *root = reference_decode(relocated((Compactor *)visitor, reference_encode(*root)));
}

/* A field waits in a short queue while the two table entries of its object are prefetched. */
enum { QUEUE_SIZE = 16 };

typedef struct Updater {
    Compactor compactor;
    ptrdiff_t distance; /* that the current object moves */
    size_t count;       /* of fields so far */
    struct PendingField {
        Reference *field;
        ptrdiff_t distance;
    } * queue;
} Updater;

ALWAYS_INLINE void update_field(const Compactor *compactor, struct PendingField pending) {
    *pending.field = relocated(compactor, *pending.field);
    if (*pending.field >= compactor->young_start) {
        card_mark((char *)pending.field + pending.distance);
    }
}

ALWAYS_INLINE void queue_field(void *context, Reference *field) {
    Updater *updater = context;
    const Compactor *compactor = &updater->compactor;
    if (*field >= compactor->first_moved) {
        __builtin_prefetch(&compactor->marks[*field / MARKS_PER_WORD]);
        __builtin_prefetch(&compactor->destinations[*field / MARKS_PER_WORD]);
        struct PendingField *place = &updater->queue[updater->count % QUEUE_SIZE];
        if (updater->count++ >= QUEUE_SIZE) {
            update_field(compactor, *place);
        }
        *place = (struct PendingField){field, updater->distance};
    }
}

/* The objects that start in one chunk of a region. */
typedef struct Chunk {
    char *start;
    char *end;
    char *target;
} Chunk;

/* A region's chunks, which workers take in order. */
typedef struct Slide {
    const Compactor *compactor;
    const Region *region;
    size_t chunk_count;
    _Atomic size_t next_chunk;
    _Atomic bool *has_moved; /* by chunk */
} Slide;

static char *chunk_start(const Region *region, size_t index) {
    char *base = region->base + (index << CHUNK_SHIFT);
    if (base >= region->top) {
        return region->top;
    }
    Reference overhang = chunk_overhangs[(uintptr_t)base >> CHUNK_SHIFT];
    return overhang ? (char *)reference_decode(overhang) : base;
}

/* Returns where the chunk's objects will end. */
COUNTS_BITS static char *update_chunk(Compactor compactor, Chunk chunk) {
    char *target = chunk.target;
    bool into_old = !is_young(target);
    struct PendingField queue[QUEUE_SIZE];
    Updater updater = {compactor, .queue = queue};
    for (char *place = chunk.start; place < chunk.end;
         place = marks_find(compactor.marks, true, place, chunk.end)) {
        updater.distance = target - place;
        for (char *end = marks_find(compactor.marks, false, place, chunk.end); place < end;) {
            const Class *class = object_class((Object *)place);
            size_t size = scan_size((Object *)place, class);
            walk_prefetch((Object *)place);
            scan_all((Object *)place, class, queue_field, &updater);
            if (updater.distance && into_old) {
                old_record(target, size);
            }
            place += size;
            target += size;
        }
    }
    for (size_t i = 0; i < SMALLER(updater.count, QUEUE_SIZE); i++) {
        update_field(&compactor, queue[i]);
    }
    return target;
}

static void move_chunk(const Compactor *compactor, Chunk chunk) {
    char *target = chunk.target;
    for (char *place = chunk.start; place < chunk.end;) {
        char *end = marks_find(compactor->marks, false, place, chunk.end);
        if (target != place) {
            scan_move(target, place, (size_t)(end - place));
        }
        target += end - place;
        place = marks_find(compactor->marks, true, end, chunk.end);
    }
}

static void release_pages(char *start, char *end) {
    char *first = (char *)align_up((uintptr_t)start, (size_t)getpagesize());
    size_t size = end > first ? (size_t)(end - first) & -(size_t)getpagesize() : 0;
    if (size) {
        memory_release(first, size);
    }
}

/* Waits until no chunk before `own` still has objects below `end`. `first` is the first that the
   caller has not yet seen move, and the result is the same for its next call. */
static size_t await_room(const Slide *slide, size_t first, size_t own, const char *end) {
    while (first < own && chunk_start(slide->region, first) < end) {
        if (slide->has_moved[first]) {
            first++;
        } else {
            sched_yield();
        }
    }
    return first;
}

COUNTS_BITS static void slide_chunks(UNUSED WorkStack *stack, UNUSED WorkItem *top, void *context) {
    Slide *slide = context;
    const Compactor *compactor = slide->compactor;
    for (size_t unmoved = 0, index; (index = slide->next_chunk++) < slide->chunk_count;) {
        char *start = chunk_start(slide->region, index);
        char *end = chunk_start(slide->region, index + 1);
        Chunk chunk = {marks_find(compactor->marks, true, start, end), end};
        if (chunk.start < end) {
            chunk.target = (char *)reference_decode(
                relocated(compactor, reference_encode((Object *)chunk.start)));
            unmoved = await_room(slide, unmoved, index, update_chunk(*compactor, chunk));
            move_chunk(compactor, chunk);
        }
        if (compactor->frees_young && slide->region != OLD) {
            release_pages(start, end);
        }
        slide->has_moved[index] = true;
    }
}

static void slide_region(const Compactor *compactor, const Region *region) {
    /* These take about as long as starting a few workers. */
    enum { CHUNKS_ALONE = 16 };
    static _Atomic bool has_moved[CHUNK_COUNT];
    size_t count = (region_used(region) + (1 << CHUNK_SHIFT) - 1) >> CHUNK_SHIFT;
    memset(has_moved, 0, count * sizeof *has_moved);
    Slide slide = {compactor, region, count, .has_moved = has_moved};
    if (count > CHUNKS_ALONE) {
        workers_run(slide_chunks, work_stack.bottom, &slide);
    } else {
        slide_chunks(NULL, NULL, &slide);
    }
}

/* What becomes of the young objects, and of the capacities. */
typedef struct Plan {
    Capacities capacities;
    bool tenures;
} Plan;

/* Young objects stay where they are if they fit there, and leave room for the demand. A collection
   that was forced by allocation also wants half of eden free, or the next would follow at once. */
static Plan make_plan(const uint64_t *marks, Demand demand) {
    size_t old = live_bytes(marks, OLD);
    size_t eden = live_bytes(marks, EDEN);
    size_t survivor = live_bytes(marks, SURVIVOR);
    Capacities kept = sizing_plan(old, demand);
    bool to_eden = !demand.old && demand.size <= kept.eden;
    size_t wanted = demand.size && to_eden ? LARGER(demand.size, kept.eden / 2) : 0;
    if (eden + wanted <= kept.eden && survivor <= kept.survivor) {
        return (Plan){kept, false};
    }
    return (Plan){sizing_plan(old + eden + survivor, demand), true};
}

void full_visit_roots(RootVisitor *visitor) {
    EACH_THREAD (thread) {
        thread_visit_roots(thread, visitor);
        thread_forget_young_roots(thread);
    }
    roots_visit(ROOTS_ALL, visitor);
}

static void compact(Compactor *compactor, bool tenures) {
    Region *regions[] = {OLD, SURVIVOR, EDEN};
    char *targets[COUNT_OF(regions)];
    char *ends[COUNT_OF(regions)];
    for (size_t index = 0; index < COUNT_OF(regions); index++) {
        targets[index] = tenures && index ? ends[index - 1] : regions[index]->base;
        ends[index] = assign(compactor, regions[index], targets[index]);
    }
    char *old_end = ends[COUNT_OF(regions) - 1];
    compactor->frees_young =
        tenures &&
        heap_total_bytes() + (size_t)(LARGER(old_end, OLD->end) - OLD->end) > sizing.maximum;
    full_visit_roots(&compactor->visitor);
    memset(heap_cards + card_index(OLD->base), 0, region_used(OLD) / CARD_SIZE + 1);
    for (size_t index = 0; index < COUNT_OF(regions); index++) {
        slide_region(compactor, regions[index]);
    }
    for (size_t index = 0; index < COUNT_OF(regions); index++) {
        region_cut(regions[index], tenures ? regions[index]->base : ends[index]);
    }
    if (tenures) {
        OLD->top = old_end;
    }
}

void full_collect(SoftPolicy policy, bool releases_dead_slots, Demand demand) {
    Marks marks = mark_for_collection(policy, releases_dead_slots);
    unload_unmarked_classes();
    Plan plan = make_plan(marks, demand);
    Compactor compactor = {
        .visitor = {update_root},
        .marks = marks,
        .destinations = heap.destinations,
        .first_moved = reference_encode((Object *)marks_find(marks, false, OLD->base, OLD->top)),
        .young_start = reference_encode((Object *)heap.young_base),
    };
    compact(&compactor, plan.tenures);
    heap_release_table(heap.destinations, sizeof *heap.destinations);
    marks_free(marks);
    sizing_apply(plan.capacities);
}
