#include "vm/heap/spaces.h"

#include <stdio.h>

#include "vm/heap/metaspace.h"
#include "vm/heap/references.h"
#include "vm/heap/roots.h"
#include "vm/heap/sizing.h"
#include "vm/heap/work_stack.h"
#include "vm/host/memory.h"

#define ADDRESS_LIMIT ((uintptr_t)1 << (32 + REFERENCE_SHIFT))
#define CARD_COUNT (ADDRESS_LIMIT >> CARD_SHIFT)

Heap heap;

static char *place_region(Space space, char *base, size_t size) {
    heap.regions[space] = (Region){base, base, base, base, 0};
    return base + size;
}

static bool reserve_regions(void) {
    size_t old = align_up(sizing.maximum, HUGE_PAGE_SIZE);
    size_t eden = align_up(sizing.largest_young, HUGE_PAGE_SIZE);
    size_t survivor = align_up(sizing_survivor(sizing.largest_young) + 1, HUGE_PAGE_SIZE);
    heap.base = memory_reserve_below(old + eden + 2 * survivor, ADDRESS_LIMIT);
    if (!heap.base) {
        return false;
    }
    heap.young_base = place_region(SPACE_OLD, heap.base, old);
    char *next = place_region(SPACE_SURVIVOR0, heap.young_base, survivor);
    next = place_region(SPACE_EDEN, next, eden);
    heap.end = place_region(SPACE_SURVIVOR1, next, survivor);
    heap.survivor = SPACE_SURVIVOR0;
    memory_prefer_huge_pages(heap.base, (size_t)(heap.end - heap.base));
    /* What a small program keeps in old and in eden does not repay a huge page. */
    memory_avoid_huge_pages(OLD->base, HUGE_PAGE_SIZE);
    memory_avoid_huge_pages(EDEN->base, HUGE_PAGE_SIZE);
    return true;
}

/* Tables reach one card past the end, which a loop may read or clear. */
static void *reserve_table(size_t bytes_per_card) {
    size_t size = (card_index(heap.end) + 1) * bytes_per_card;
    return memory_require(memory_reserve(size), size, "the heap's side tables");
}

bool heap_initialize(void) {
    if (!sizing_initialize()) {
        return false;
    }
    heap_cards = memory_require(memory_reserve_low(CARD_COUNT + 1), CARD_COUNT, "the card table");
    roots_initialize();
    metaspace_initialize();
    while (!reserve_regions()) {
        if (!sizing_settle_for_less()) {
            fprintf(stderr, "Error: could not reserve enough space for a heap of %zu KiB\n",
                    sizing.maximum / KIB);
            return false;
        }
    }
    heap.covers = reserve_table(sizeof *heap.covers);
    heap.marks = reserve_table(sizeof *heap.marks);
    heap.destinations = reserve_table(sizeof *heap.destinations);
    work_stack_initialize();
    references_initialize();
    return sizing_start();
}

static bool commit_entries(void *table, size_t bytes_per_card, const char *start, size_t size) {
    return memory_commit((char *)table + card_index(start) * bytes_per_card,
                         (size / CARD_SIZE + 1) * bytes_per_card);
}

static bool region_commit(Region *region, size_t capacity) {
    if (capacity <= region->committed) {
        return true;
    }
    char *start = region->base + region->committed;
    size_t size = align_up(capacity, HUGE_PAGE_SIZE) - region->committed;
    bool granted = memory_commit(start, size) &&
                   commit_entries(heap_cards, sizeof *heap_cards, start, size) &&
                   commit_entries(heap.covers, sizeof *heap.covers, start, size) &&
                   commit_entries(heap.marks, sizeof *heap.marks, start, size) &&
                   commit_entries(heap.destinations, sizeof *heap.destinations, start, size);
    region->committed += granted ? size : 0;
    return granted;
}

static bool commit_spaces(const size_t sizes[SPACE_METASPACE]) {
    void *headroom = memory_is_metered() ? memory_map(NATIVE_HEADROOM) : NULL;
    bool granted = headroom || !memory_is_metered();
    for (Space space = 0; granted && space < SPACE_METASPACE; space++) {
        granted = region_commit(&heap.regions[space], sizes[space]);
    }
    memory_unmap(headroom, NATIVE_HEADROOM);
    return granted;
}

bool heap_commit(Capacities capacities) {
    size_t total = capacities.old + capacities.eden + 2 * capacities.survivor;
    const size_t sizes[SPACE_METASPACE] = {[SPACE_EDEN] = capacities.eden,
                                           [SPACE_SURVIVOR0] = capacities.survivor,
                                           [SPACE_SURVIVOR1] = capacities.survivor,
                                           [SPACE_OLD] = SMALLER(total, sizing.maximum)};
    for (Space space = 0; space < SPACE_METASPACE; space++) {
        if (sizes[space] > heap.regions[space].committed) {
            return commit_spaces(sizes);
        }
    }
    return true;
}

void heap_release_table(void *table, size_t bytes_per_card) {
    for (const Region *region = heap.regions; region < heap.regions + SPACE_METASPACE; region++) {
        memory_release((char *)table + card_index(region->base) * bytes_per_card,
                       region->committed / CARD_SIZE * bytes_per_card);
    }
}

void heap_try_huge_page(char *address) {
    enum { PATIENCE = 2 }; /* one slow page may be an accident of scheduling */
    static _Atomic unsigned slow_pages;
    if (slow_pages < PATIENCE && memory_comes_slowly(address) && ++slow_pages == PATIENCE) {
        memory_avoid_huge_pages(heap.base, (size_t)(heap.end - heap.base));
    }
}

void heap_withhold_free_memory(bool withheld) {
    for (const Region *region = heap.regions; region < heap.regions + SPACE_METASPACE; region++) {
        char *start = (char *)align_up((uintptr_t)region->top, HUGE_PAGE_SIZE);
        char *end = region->base + region->committed;
        if (start < end) {
            memory_wipe_on_fork(start, (size_t)(end - start), withheld);
        }
    }
}

void region_cut(Region *region, char *top) {
    region->clean = LARGER(region->clean, region->top);
    region->top = top;
}

void region_resize(Region *region, size_t capacity) {
    region->end = region->base + capacity;
    INVARIANT(region->top <= region->end);
    if (region->clean > region->end) {
        memory_release(region->end, (size_t)(region->clean - region->end));
        region->clean = region->end;
    }
}

/* Allocation buffers count as used only as far as they are filled. Exact at a safepoint; otherwise
   it races with the threads, and ignores a buffer that it catches being replaced. */
static size_t eden_used(void) {
    size_t unfilled = 0;
    EACH_THREAD (thread) {
        ptrdiff_t left = thread->allocation_end - thread->allocation_top;
        unfilled += left > 0 && left <= LARGEST_BUFFER ? (size_t)left : 0;
    }
    size_t used = region_used(EDEN);
    return used - SMALLER(used, unfilled);
}

SpaceUsage heap_usage(Space space) {
    if (space == SPACE_METASPACE) {
        return metaspace_usage();
    }
    const Region *region = &heap.regions[space];
    size_t capacity = region_capacity(region);
    size_t maximum = sizing_maximum_of(space);
    return (SpaceUsage){space == SPACE_EDEN ? eden_used() : region_used(region), capacity,
                        LARGER(capacity, maximum)};
}

Space heap_space_of(const Object *object) {
    const char *address = (const char *)object;
    if (!is_young(address)) {
        return SPACE_OLD;
    }
    if (address < EDEN->base) {
        return SPACE_SURVIVOR0;
    }
    return address < heap.regions[SPACE_SURVIVOR1].base ? SPACE_EDEN : SPACE_SURVIVOR1;
}

size_t heap_used_bytes(void) {
    return eden_used() + region_used(SURVIVOR) + region_used(OLD);
}

size_t heap_total_bytes(void) {
    return region_capacity(EDEN) + 2 * region_capacity(SURVIVOR) + region_capacity(OLD);
}

size_t heap_free_bytes(void) {
    return heap_total_bytes() - heap_used_bytes();
}

size_t heap_maximum_bytes(void) {
    return sizing.maximum;
}
