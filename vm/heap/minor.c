/* The minor collection: copies what is live in eden and the occupied survivor space into the other
   survivor space, or into old once it is of age or no longer fits.

   The work list is a stack of fields rather than Cheney's queue of copies. Depth first is close to
   the order in which programs allocate and traverse. A field then waits in a short queue while its
   object is prefetched, so that several cache misses are under way at once. */
#include <string.h>

#include "vm/heap/collect.h"
#include "vm/heap/roots.h"
#include "vm/heap/scan.h"
#include "vm/heap/thread_roots.h"
#include "vm/heap/work_stack.h"
#include "vm/options/options.h"

/* A longer queue would hide more latency, but scatter related objects further. A long array goes on
   the stack a slice at a time, to keep the stack in the cache. */
enum { QUEUE_SIZE = 32, SLICE_LENGTH = 256 };
_Static_assert((SLICE_LENGTH + CARD_SIZE / sizeof(Reference)) * sizeof(Reference *) <
                   WORK_STACK_SLACK,
               "a slice or a card is pushed without a test for room");

/* Stopping a thread and visiting its own roots costs about as much as scanning this many frames. */
enum { FRAMES_PER_THREAD = 6 };

/* The hot loops work on a local copy of this, which the compiler keeps in registers. */
typedef struct Copier {
    Reference from_start; /* the range being emptied */
    Reference from_length;
    unsigned threshold;
    char *survivor_top;
    char *survivor_end;
    char *old_top;
    Reference **stack_top; /* of fields that point into that range; none is there twice */
} Copier;

static Copier shared;
static VECTOR(ReferenceRun) long_runs;

#define STACK_BOTTOM ((Reference **)work_stack.bottom)
/* No other thread is running, so the header's words need no atomic access. */
#define STATUS(object) FIELD(uint32_t, object, offsetof(Object, status))
#define FORWARD(object) FIELD(Reference, object, offsetof(Object, lock))

ALWAYS_INLINE bool is_condemned(const Copier *copier, Reference reference) {
    return reference - copier->from_start < copier->from_length;
}

ALWAYS_INLINE void push_field(void *context, Reference *field) {
    Copier *copier = context;
    *copier->stack_top = field;
    copier->stack_top += is_condemned(copier, *field);
}

/* Pushes the first slice, and leaves the rest for later. */
ALWAYS_INLINE void push_run(Copier *copier, ReferenceRun run) {
    if (UNLIKELY(run.end - run.first > SLICE_LENGTH)) {
        VECTOR_PUSH(&long_runs, (ReferenceRun){run.first + SLICE_LENGTH, run.end});
        run.end = run.first + SLICE_LENGTH;
    }
    while (run.end > run.first) {
        push_field(copier, --run.end);
    }
}

ALWAYS_INLINE void push_contents(Copier *copier, Object *copy, const Class *class) {
    copier->stack_top =
        work_stack_ensure(copier->stack_top, class->reference_count * sizeof(Reference *));
    scan_instance_fields(copy, class, push_field, copier);
    if (class->shape == SHAPE_OBJECT_ARRAY) {
        push_run(copier, scan_run(copy, class));
    } else if (UNLIKELY(class->shape == SHAPE_REFERENCE) &&
               is_condemned(copier, *scan_referent(copy)) && !references_set_aside(copy)) {
        push_field(copier, scan_referent(copy));
    }
}

ALWAYS_INLINE Object *evacuate(Copier *copier, Object *object) {
    uint32_t status = STATUS(object);
    if (status & STATUS_FORWARDED) {
        return reference_decode(FORWARD(object));
    }
    const Class *class = object_class(object);
    size_t size = scan_size(object, class);
    char *copy = copier->survivor_top;
    if ((status & STATUS_AGE_MASK) < copier->threshold && copy + size <= copier->survivor_end) {
        copier->survivor_top += size;
        status++;
    } else {
        copy = copier->old_top;
        copier->old_top += size;
        old_record(copy, size);
    }
    scan_move(copy, object, size);
    STATUS(copy) = status;
    STATUS(object) = STATUS_FORWARDED;
    FORWARD(object) = reference_encode((Object *)copy);
    push_contents(copier, (Object *)copy, class);
    return (Object *)copy;
}

ALWAYS_INLINE void update_field(Copier *copier, Reference *field) {
    Object *copy = evacuate(copier, reference_decode(*field));
    *field = reference_encode(copy);
    if (UNLIKELY(!is_young(field) && is_young(copy))) {
        card_mark(field);
    }
}

static void drain_stack(void) {
    Copier copier = shared;
    Reference *queue[QUEUE_SIZE];
    for (unsigned head = 0, tail = 0;;) {
        while (tail - head < QUEUE_SIZE && copier.stack_top > STACK_BOTTOM) {
            const Reference *field = queue[tail++ % QUEUE_SIZE] = *--copier.stack_top;
            scan_prefetch(reference_decode(*field));
        }
        if (head == tail) {
            break;
        }
        update_field(&copier, queue[head++ % QUEUE_SIZE]);
    }
    shared = copier;
}

static void drain(void) {
    for (drain_stack(); long_runs.count; drain_stack()) {
        push_run(&shared, VECTOR_POP(&long_runs));
    }
}

static Object *revive(Object *object) {
    if (is_condemned(&shared, reference_encode(object))) {
        object = evacuate(&shared, object);
        drain();
    }
    return object;
}

static Object *survivor(Object *object) {
    if (!is_condemned(&shared, reference_encode(object))) {
        return object;
    }
    return STATUS(object) & STATUS_FORWARDED ? reference_decode(FORWARD(object)) : NULL;
}

static void update_root(UNUSED RootVisitor *visitor, Object **root) {
    *root = revive(*root);
}

/* ---- Dirty cards ---- */

typedef struct CardScan {
    Copier copier;
    ReferenceRun dirty;
} CardScan;

ALWAYS_INLINE void push_dirty_field(void *context, Reference *field) {
    CardScan *scan = context;
    if (field >= scan->dirty.first && field < scan->dirty.end) {
        push_field(&scan->copier, field);
    }
}

/* A referent is strong here, since nothing shows that an old reference is itself alive. */
ALWAYS_INLINE void push_dirty_fields(CardScan *scan, Object *object) {
    const Class *class = object_class(object);
    scan_instance_fields(object, class, push_dirty_field, scan);
    if (class->shape == SHAPE_REFERENCE) {
        push_dirty_field(scan, scan_referent(object));
    } else if (class->shape == SHAPE_OBJECT_ARRAY || class->shape == SHAPE_MIRROR) {
        ReferenceRun run = scan_run(object, class);
        push_run(&scan->copier, (ReferenceRun){LARGER(run.first, scan->dirty.first),
                                               SMALLER(run.end, scan->dirty.end)});
    }
}

static void scan_card(size_t card, char *top) {
    char *start = (char *)(card << CARD_SHIFT);
    char *end = SMALLER(start + CARD_SIZE, top);
    CardScan scan = {shared, {(Reference *)start, (Reference *)end}};
    for (char *place = (char *)reference_decode(heap.covers[card]); place < end;
         place += scan_size((Object *)place, object_class((Object *)place))) {
        push_dirty_fields(&scan, (Object *)place);
    }
    shared = scan.copier;
}

static void prefetch_card(size_t card) {
    enum { CACHE_LINE = 64 };
    __builtin_prefetch(&heap.covers[card]);
    for (int offset = -CACHE_LINE; offset < CARD_SIZE; offset += CACHE_LINE) {
        __builtin_prefetch((char *)(card << CARD_SHIFT) + offset);
    }
}

/* Cleans and scans each dirty card, a few cards behind the search for them, which prefetches.
   Updating a field dirties its card again if need be; the search has passed it by then. */
static void scan_dirty_cards(void) {
    enum { LEAD = 8 }; /* cards; scanning so many takes longer than a fetch from memory */
    char *top = OLD->top;
    uint8_t *end = heap_cards + card_index(top + CARD_SIZE - 1);
    uint8_t *next = heap_cards + card_index(OLD->base);
    size_t queue[LEAD];
    for (unsigned head = 0, tail = 0;;) {
        while (tail - head < LEAD && next &&
               (next = memchr(next, CARD_DIRTY, (size_t)(end - next)))) {
            prefetch_card(queue[tail++ % LEAD] = (size_t)(next - heap_cards));
            *next++ = 0;
        }
        if (head == tail) {
            break;
        }
        scan_card(queue[head++ % LEAD], top);
        if (shared.stack_top - STACK_BOTTOM > SLICE_LENGTH) {
            drain();
        }
    }
    /* The last card also holds the first promoted objects, whose marks may have been cleaned. */
    if (shared.old_top > top) {
        card_mark(top);
    }
    drain();
}

static Copier new_copier(const Region *to) {
    Reference start = reference_encode((Object *)SMALLER(EDEN->base, SURVIVOR->base));
    return (Copier){
        .from_start = start,
        .from_length = reference_encode((Object *)LARGER(EDEN->top, SURVIVOR->top)) - start,
        .threshold = options.tenuring_threshold,
        .survivor_top = to->base,
        .survivor_end = to->end,
        .old_top = OLD->top,
        .stack_top = STACK_BOTTOM,
    };
}

/* Roots go first, so that when the survivor space overflows it is the objects that old ones hold,
   which are the likelier to last, that are promoted. */
size_t minor_collect(void) {
    Region *to = &heap.regions[other_survivor(heap.survivor)];
    shared = new_copier(to);
    references_begin(SOFT_KEEP_ALL);

    RootVisitor visitor = {update_root};
    size_t frames_scanned = 0;
    EACH_THREAD (thread) {
        frames_scanned += FRAMES_PER_THREAD + thread_visit_young_roots(thread, &visitor);
    }
    roots_visit_young(ROOTS_GLOBAL | ROOTS_OF_CLASS, &visitor);
    scan_dirty_cards();
    references_settle(&(Tracer){survivor, revive, roots_visit_young});

    region_cut(EDEN, EDEN->base);
    region_cut(SURVIVOR, SURVIVOR->base);
    to->top = shared.survivor_top;
    OLD->top = shared.old_top;
    heap.survivor = other_survivor(heap.survivor);
    return frames_scanned;
}
