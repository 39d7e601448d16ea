/* The minor collection: copies what is live in eden and the occupied survivor space into the other
   survivor space, or into old once it is of age or no longer fits.

   Copies wait on a stack rather than in Cheney's queue. Depth first is close to the order in which
   programs allocate and traverse, so both the collector and the program miss the cache less. */
#include <string.h>

#include "vm/heap/collect.h"
#include "vm/heap/roots.h"
#include "vm/heap/scan.h"
#include "vm/runtime/options.h"

enum { PREFETCH_ELEMENTS = 8 };

/* The hot loops work on a local copy of this, which the compiler keeps in registers. */
typedef struct Copier {
    Reference from_start; /* the range being emptied */
    Reference from_length;
    Reference young_start;
    unsigned threshold;
    char *survivor_top;
    char *survivor_end;
    char *old_top;
    Reference *stack_top; /* of copies whose fields are still to be scanned */
} Copier;

static Copier shared;

/* No other thread is running, so the header's words need no atomic access. */
#define STATUS(object) FIELD(uint32_t, object, offsetof(Object, status))
#define FORWARD(object) FIELD(Reference, object, offsetof(Object, lock))

ALWAYS_INLINE bool is_condemned(const Copier *copier, Reference reference) {
    return reference - copier->from_start < copier->from_length;
}

ALWAYS_INLINE Reference evacuate(Copier *copier, Reference reference) {
    Object *object = reference_decode(reference);
    uint32_t status = STATUS(object);
    if (status & STATUS_FORWARDED) {
        return FORWARD(object);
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
    Reference moved = reference_encode((Object *)copy);
    STATUS(object) = STATUS_FORWARDED;
    FORWARD(object) = moved;
    *copier->stack_top = moved;
    copier->stack_top += class->reference_count || class->shape == SHAPE_OBJECT_ARRAY;
    return moved;
}

/* Marking a young object's card is harmless, and cheaper than asking where the field is. */
ALWAYS_INLINE void update_field(void *context, Reference *field) {
    Copier *copier = context;
    if (is_condemned(copier, *field)) {
        Reference moved = *field = evacuate(copier, *field);
        if (moved >= copier->young_start) {
            card_mark(field);
        }
    }
}

ALWAYS_INLINE void update_run(Copier *copier, Reference *field, const Reference *end) {
    for (; field < end; field++) {
        if (field + PREFETCH_ELEMENTS < end && is_condemned(copier, field[PREFETCH_ELEMENTS])) {
            __builtin_prefetch(reference_decode(field[PREFETCH_ELEMENTS]), 1);
        }
        update_field(copier, field);
    }
}

static void drain(void) {
    Copier copier = shared;
    for (const Reference *bottom = heap.work_stack; copier.stack_top > bottom;) {
        Object *object = reference_decode(*--copier.stack_top);
        const Class *class = object_class(object);
        scan_instance_fields(object, class, update_field, &copier);
        if (class->shape == SHAPE_OBJECT_ARRAY) {
            ReferenceRun run = scan_run(object, class);
            update_run(&copier, run.first, run.end);
        } else if (UNLIKELY(class->shape == SHAPE_REFERENCE) &&
                   is_condemned(&copier, *scan_referent(object)) && !references_set_aside(object)) {
            update_field(&copier, scan_referent(object));
        }
    }
    shared = copier;
}

static Object *revive(Object *object) {
    if (!is_condemned(&shared, reference_encode(object))) {
        return object;
    }
    Reference moved = evacuate(&shared, reference_encode(object));
    drain();
    return reference_decode(moved);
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

/* The fields of one old object that may lie on dirty cards; a run is cut to them. A referent is
   strong here, since nothing shows that an old reference is itself alive. */
ALWAYS_INLINE void scan_old_object(Copier *copier, Object *object, char *start, char *end) {
    const Class *class = object_class(object);
    scan_instance_fields(object, class, update_field, copier);
    if (class->shape == SHAPE_REFERENCE) {
        update_field(copier, scan_referent(object));
    } else if (class->shape == SHAPE_OBJECT_ARRAY || class->shape == SHAPE_MIRROR) {
        ReferenceRun run = scan_run(object, class);
        update_run(copier, LARGER(run.first, (Reference *)start),
                   SMALLER(run.end, (Reference *)end));
    }
}

static void scan_old_range(char *start, char *end) {
    Copier copier = shared;
    for (char *place = (char *)reference_decode(heap.covers[card_index(start)]); place < end;) {
        Object *object = (Object *)place;
        size_t size = gap_size(object);
        if (LIKELY(!size)) {
            size = scan_size(object, object_class(object));
            scan_old_object(&copier, object, start, end);
        }
        place += size;
    }
    shared = copier;
}

/* Cleans and scans each run of dirty cards. Nothing is drained meanwhile, and roots come later, so
   a card that is cleaned here has no updated field on it but those of the object just scanned. */
static void scan_dirty_cards(void) {
    char *top = OLD->top;
    uint8_t *end = heap_cards + card_index(top + CARD_SIZE - 1);
    uint8_t *card = heap_cards + card_index(OLD->base);
    while ((card = memchr(card, CARD_DIRTY, (size_t)(end - card)))) {
        char *start = (char *)((uintptr_t)(card - heap_cards) << CARD_SHIFT);
        char *stop = start;
        for (; card < end && *card == CARD_DIRTY; card++, stop += CARD_SIZE) {
            *card = 0;
        }
        scan_old_range(start, SMALLER(stop, top));
    }
}

static Copier new_copier(const Region *to) {
    Reference start = reference_encode((Object *)SMALLER(EDEN->base, SURVIVOR->base));
    return (Copier){
        .from_start = start,
        .from_length = reference_encode((Object *)LARGER(EDEN->top, SURVIVOR->top)) - start,
        .young_start = reference_encode((Object *)heap.young_base),
        .threshold = SMALLER(options.tenuring_threshold, STATUS_AGE_MASK),
        .survivor_top = to->base,
        .survivor_end = to->end,
        .old_top = OLD->top,
        .stack_top = heap.work_stack,
    };
}

void minor_collect(void) {
    Region *to = &heap.regions[other_survivor(heap.survivor)];
    shared = new_copier(to);
    references_begin(SOFT_KEEP_ALL);

    scan_dirty_cards();
    drain();
    RootVisitor visitor = {update_root};
    EACH_THREAD (thread) {
        thread_visit_roots(thread, &visitor);
    }
    roots_visit_young(ROOTS_GLOBAL | ROOT_OF_CLASS, &visitor);
    references_settle(&(Tracer){survivor, revive, roots_visit_young});

    region_cut(EDEN, EDEN->base);
    region_cut(SURVIVOR, SURVIVOR->base);
    to->top = shared.survivor_top;
    OLD->top = shared.old_top;
    heap.survivor = other_survivor(heap.survivor);
}
