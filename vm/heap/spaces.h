/* The heap's spaces, for the collector and for heap queries.

       | old ...          | survivor 0 ... | eden ...     | survivor 1 ... |

   Each space has address space for the largest size that it can take, so resizing moves nothing.
   Memory is committed as a space grows. Old has enough for the whole heap's present capacity, so a
   promotion never fails. Eden lies between the survivor spaces, so whatever a minor collection
   empties is one range of addresses. */
#pragma once

#include "vm/heap/heap.h"

typedef struct Region {
    char *base;
    char *top;        /* objects and gaps lie below; mutators move it by compare-and-swap */
    char *end;        /* old's top may pass this within a collection */
    char *clean;      /* memory that is above both this and `top` is zero */
    size_t committed; /* bytes from the base; it never shrinks */
} Region;

typedef struct Capacities {
    size_t eden;
    size_t survivor; /* each of the two */
    size_t old;
} Capacities;

typedef struct Heap {
    Region regions[SPACE_METASPACE];
    Space survivor; /* the occupied one */
    char *base;
    char *young_base;
    char *end;
    /* Side tables, with an entry for each card, committed along with the spaces. */
    Reference *covers;       /* in old: the object that covers the card's first byte */
    uint64_t *marks;         /* see marks.h */
    Reference *destinations; /* in a full collection: where the card's first live word goes */
} Heap;

extern Heap heap;

#define EDEN (&heap.regions[SPACE_EDEN])
#define OLD (&heap.regions[SPACE_OLD])
#define SURVIVOR (&heap.regions[heap.survivor])
#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { CARD_SIZE = 1 << CARD_SHIFT, SMALLEST_OBJECT = 16 };

static inline size_t region_used(const Region *region) {
    return (size_t)(__atomic_load_n(&region->top, __ATOMIC_RELAXED) - region->base);
}

static inline size_t region_capacity(const Region *region) {
    return (size_t)(region->end - region->base);
}

static inline bool region_has_room(const Region *region, size_t size) {
    return region_used(region) + size <= region_capacity(region);
}

static inline Space other_survivor(Space space) {
    return space == SPACE_SURVIVOR0 ? SPACE_SURVIVOR1 : SPACE_SURVIVOR0;
}

/* False for null. */
static inline bool is_young(const void *address) {
    return (const char *)address >= heap.young_base;
}

static inline bool is_in_heap(const void *address) {
    return (const char *)address >= heap.base && (const char *)address < heap.end;
}

static inline size_t card_index(const void *address) {
    return (uintptr_t)address >> CARD_SHIFT;
}

/* Every object placed in old is recorded, so that a dirty card can be parsed. */
static inline void old_record(const char *start, size_t size) {
    size_t last = card_index(start + size - 1);
    for (size_t card = card_index(start + CARD_SIZE - 1); card <= last; card++) {
        heap.covers[card] = reference_encode((const Object *)start);
    }
}

/* A gap is unused memory between objects, at the end of a thread's buffer. Its first word looks
   forwarded, which no object does outside a minor collection, and holds its size. */
static inline void gap_make(char *start, size_t size) {
    atomic_init(&((Object *)start)->status, STATUS_FORWARDED);
    atomic_init(&((Object *)start)->lock, (uint32_t)(size >> REFERENCE_SHIFT));
}

/* 0 for an object. */
static inline size_t gap_size(const Object *place) {
    return place->status & STATUS_FORWARDED ? (size_t)place->lock << REFERENCE_SHIFT : 0;
}

/* Brings in a huge page that has never been used, and gives up on huge pages if they are slow. */
void heap_try_huge_page(char *address);
/* Lowers the top, at a safepoint. */
void region_cut(Region *region, char *top);
/* Commits what these capacities need, changing none. False if the system refuses. */
bool heap_commit(Capacities capacities);
/* Zeroes a side table, and gives its pages back. */
void heap_release_table(void *table, size_t bytes_per_card);
/* Gives the memory above the new capacity back to the kernel. */
void region_resize(Region *region, size_t capacity);
/* While this is on, a fork gets zeroes for the memory above each space's top. The parent then goes
   on allocating there without the cost of copying on write, and the child does not hold on to it.
 */
void heap_withhold_free_memory(bool withheld);
size_t heap_used_bytes(void);
/* All that the thread has ever allocated. */
size_t heap_allocated_by(const Thread *thread);
