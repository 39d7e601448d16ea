/* The full collection: mark, unload classes, then slide each space's live objects down, in order.

   An object's new address is its block's destination plus the marked words before it in that block.
   So headers hold no forwarding address, and one pass both updates references and moves. */
#include <string.h>

#include "vm/heap/collect.h"
#include "vm/heap/hooks.h"
#include "vm/heap/mark.h"
#include "vm/heap/roots.h"
#include "vm/heap/scan.h"
#include "vm/heap/thread_roots.h"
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
    ptrdiff_t distance; /* that the current object moves */
    bool frees_young;   /* gives young memory back as fast as old takes more */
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

ALWAYS_INLINE void update_field(void *context, Reference *field) {
    const Compactor *compactor = context;
    if (*field >= compactor->first_moved) {
        *field = relocated(compactor, *field);
        if (*field >= compactor->young_start) {
            card_mark((char *)field + compactor->distance);
        }
    }
}

COUNTS_BITS static void slide(Compactor compactor, const Region *region, char *target) {
    bool into_old = !is_young(target);
    char *top = region->top;
    char *held = compactor.frees_young && region != OLD ? region->base : top;
    for (char *place = marks_find(compactor.marks, true, region->base, top); place < top;
         place = marks_find(compactor.marks, true, place, top)) {
        compactor.distance = target - place;
        for (char *end = marks_find(compactor.marks, false, place, top); place < end;) {
            const Class *class = object_class((Object *)place);
            size_t size = scan_size((Object *)place, class);
            scan_all((Object *)place, class, update_field, &compactor);
            if (compactor.distance) {
                scan_move(target, place, size);
                if (into_old) {
                    old_record(target, size);
                }
            }
            place += size;
            target += size;
            for (; UNLIKELY(held + HUGE_PAGE_SIZE <= place); held += HUGE_PAGE_SIZE) {
                memory_release(held, HUGE_PAGE_SIZE);
            }
        }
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
        slide(*compactor, regions[index], targets[index]);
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
