/* The minor collection: copies what is live in eden and the occupied survivor space into the other
   survivor space, or into old once it is of age or no longer fits.

   The work list is a stack of fields rather than Cheney's queue of copies. Depth first is close to
   the order in which programs allocate and traverse. A field then waits in a short queue while its
   object is prefetched, so that several cache misses are under way at once.

   It starts on one thread, and in a large heap calls in the workers once it has proved long. Each
   of those copies into buffers of its own, and claims an object by compare-and-swap. The functions
   that take `is_shared` are compiled once for each case. */
#include <string.h>

#include "vm/heap/collect.h"
#include "vm/heap/roots.h"
#include "vm/heap/thread_roots.h"
#include "vm/heap/workers.h"
#include "vm/options/options.h"

/* A longer queue would hide more latency, but scatter related objects further. */
enum { QUEUE_SIZE = 32 };
_Static_assert(2 * SLICE_LENGTH + CARD_SIZE / sizeof(Reference) < WORK_STACK_SLACK,
               "a slice or a card is pushed without a test for room");

/* Stopping a thread and visiting its own roots costs about as much as scanning this many frames. */
enum { FRAMES_PER_THREAD = 6 };

enum {
    /* Below this much eden one thread does everything, so the order of copying, and with it each
       object's age, is the same in every run. */
    SMALLEST_SHARED_EDEN = 32 * MIB,
    /* Copying this much, or scanning this many cards, takes ten times as long as starting a
       worker. */
    BYTES_ALONE = MIB,
    CARDS_ALONE = 2048,
    /* A worker takes this many cards at a time. */
    STRIPE_CARDS = 1024,
    /* And this much of a space. A larger object than the second is placed apart, which bounds the
       waste at a buffer's end. */
    BUFFER_SIZE = 64 * KIB,
    LARGEST_BUFFERED = BUFFER_SIZE / 16,
};

typedef struct CopyBuffer {
    char *top;
    char *end;
} CopyBuffer;

/* The hot loops work on a local copy of this, which the compiler keeps in registers. */
typedef struct Copier {
    Reference from_start; /* the range being emptied */
    Reference from_length;
    unsigned threshold;
    CopyBuffer survivor;
    CopyBuffer old;
    WorkStack *stack;
    WorkItem *top; /* of fields that point into that range; none is there twice */
} Copier;

/* The first thread's. Its buffers are all that is free, and the workers cut theirs from them. */
static Copier leader;

static struct {
    bool may_share;
    char *old_top;     /* as it was at the start */
    size_t next_card;  /* the first that nobody has taken */
    size_t card_limit; /* past the last one to scan; `next_card` until the roots are done */
} minor;

/* The status and lock words together. A forwarded object has its copy in place of the lock. */
#define HEADER(object) FIELD(uint64_t, object, offsetof(Object, status))
enum { FORWARD_SHIFT = 32 };

ALWAYS_INLINE Object *copy_of(uint64_t header) {
    return reference_decode((Reference)(header >> FORWARD_SHIFT));
}

ALWAYS_INLINE bool is_condemned(const Copier *copier, Reference reference) {
    return reference - copier->from_start < copier->from_length;
}

ALWAYS_INLINE void push_field(void *context, Reference *field) {
    Copier *copier = context;
    *copier->top = (WorkItem)field;
    copier->top += is_condemned(copier, *field);
}

ALWAYS_INLINE void push_run(Copier *copier, ReferenceRun run) {
    run = work_stack_split(&copier->top, run);
    while (run.end > run.first) {
        push_field(copier, --run.end);
    }
}

static bool set_aside(Object *reference) {
    mutex_lock(&workers_lock);
    bool is_set_aside = references_set_aside(reference);
    mutex_unlock(&workers_lock);
    return is_set_aside;
}

ALWAYS_INLINE void push_contents(Copier *copier, Object *copy, const Class *class) {
    copier->top = work_stack_ensure(copier->stack, copier->top, class->reference_count);
    scan_instance_fields(copy, class, push_field, copier);
    if (class->shape == SHAPE_OBJECT_ARRAY) {
        push_run(copier, scan_run(copy, class));
    } else if (UNLIKELY(class->shape == SHAPE_REFERENCE) &&
               is_condemned(copier, *scan_referent(copy)) && !set_aside(copy)) {
        push_field(copier, scan_referent(copy));
    }
}

/* ---- Room for the copies ---- */

static void make_gap(char *start, size_t size) {
    if (size) {
        gap_make(start, size);
    }
    if (size && !is_young(start)) {
        old_record(start, size);
    }
}

static void retire(CopyBuffer buffer) {
    make_gap(buffer.top, (size_t)(buffer.end - buffer.top));
}

/* An empty buffer if the space lacks the room. */
static CopyBuffer cut_buffer(CopyBuffer *space, size_t size) {
    char *top = __atomic_load_n(&space->top, __ATOMIC_RELAXED);
    do {
        if (size > (size_t)(space->end - top)) {
            return (CopyBuffer){0};
        }
    } while (!__atomic_compare_exchange_n(&space->top, &top, top + size, true, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED));
    return (CopyBuffer){top, top + size};
}

/* NULL if there is no room. Only a worker can get another buffer, from `space`. */
ALWAYS_INLINE char *take_room(CopyBuffer *buffer, CopyBuffer *space, size_t size, bool is_shared) {
    if (UNLIKELY(size > (size_t)(buffer->end - buffer->top))) {
        if (!is_shared || size > LARGEST_BUFFERED) {
            return is_shared ? cut_buffer(space, size).top : NULL;
        }
        CopyBuffer fresh = cut_buffer(space, BUFFER_SIZE);
        if (!fresh.top) {
            return NULL;
        }
        retire(*buffer);
        *buffer = fresh;
    }
    buffer->top += size;
    return buffer->top - size;
}

/* ---- Copying ---- */

/* Installs the forwarding address, unless another worker has. Then `header` becomes that one's. */
ALWAYS_INLINE bool claim(Object *object, uint64_t *header, const char *copy, bool is_shared) {
    uint64_t forward = STATUS_FORWARDED | (uint64_t)reference_encode((const Object *)copy)
                                              << FORWARD_SHIFT;
    if (!is_shared) {
        HEADER(object) = forward;
        return true;
    }
    /* The exchange waits for every earlier store, so those had better not miss the cache. */
    __builtin_prefetch(copy + 512, 1);
    return __atomic_compare_exchange_n(&HEADER(object), header, forward, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

/* Workers that raced for a large object would each take its room, which old may not have. So they
   take turns. Returns the header, which is forwarded if the turn has already ended. */
static uint64_t await_turn(Object *object) {
    mutex_lock(&workers_lock);
    uint64_t header = __atomic_load_n(&HEADER(object), __ATOMIC_RELAXED);
    if (header & STATUS_FORWARDED) {
        mutex_unlock(&workers_lock);
    }
    return header;
}

/* A worker that finds an object claimed needs only the copy's address, so it need not wait. */
ALWAYS_INLINE Object *evacuate(Copier *copier, Object *object, bool is_shared) {
    uint64_t header = __atomic_load_n(&HEADER(object), __ATOMIC_RELAXED);
    if (header & STATUS_FORWARDED) {
        return copy_of(header);
    }
    const Class *class = object_class(object);
    size_t size = scan_size(object, class);
    bool takes_turn = is_shared && UNLIKELY(size > LARGEST_BUFFERED);
    header = takes_turn ? await_turn(object) : header;
    if (header & STATUS_FORWARDED) {
        return copy_of(header);
    }
    char *copy = (header & STATUS_AGE_MASK) < copier->threshold
                     ? take_room(&copier->survivor, &leader.survivor, size, is_shared)
                     : NULL;
    bool stays_young = copy;
    if (!stays_young) {
        copy = take_room(&copier->old, &leader.old, size, is_shared);
        old_record(copy, size);
    }
    if (!is_shared) {
        scan_move(copy, object, size); /* first, or reading the new header back would stall */
    }
    if (UNLIKELY(!claim(object, &header, copy, is_shared))) {
        make_gap(copy, size);
        return copy_of(header);
    }
    if (takes_turn) {
        mutex_unlock(&workers_lock); /* its claim cannot have failed */
    }
    if (is_shared) {
        scan_move(copy, object, size);
    }
    HEADER(copy) = header + stays_young;
    push_contents(copier, (Object *)copy, class);
    return (Object *)copy;
}

ALWAYS_INLINE void update_field(Copier *copier, Reference *field, bool is_shared) {
    Object *copy = evacuate(copier, reference_decode(*field), is_shared);
    *field = reference_encode(copy);
    if (UNLIKELY(!is_young(field) && is_young(copy))) {
        card_mark(field);
    }
}

/* Returns with the stack empty, or after about `budget` fields. */
ALWAYS_INLINE void drain_some(Copier *state, size_t budget, bool is_shared) {
    Copier copier = *state;
    Reference *queue[QUEUE_SIZE];
    for (size_t head = 0, tail = 0;;) {
        while (tail - head < QUEUE_SIZE && copier.top > copier.stack->bottom && tail < budget) {
            WorkItem item = *--copier.top;
            if (UNLIKELY(work_item_is_run(item))) {
                copier.top = work_stack_ensure(copier.stack, copier.top, 0);
                push_run(&copier, work_item_run(item));
                continue;
            }
            const Reference *field = queue[tail++ % QUEUE_SIZE] = (Reference *)item;
            scan_prefetch(reference_decode(*field));
        }
        if (head == tail) {
            break;
        }
        update_field(&copier, queue[head++ % QUEUE_SIZE], is_shared);
        copier.top = is_shared ? workers_offer(copier.stack, copier.top) : copier.top;
    }
    *state = copier;
}

static void drain_shared(Copier *copier) {
    drain_some(copier, SIZE_MAX, true);
}

/* Leaves the rest once the collection has proved long enough to share. */
static void drain_alone(Copier *copier) {
    enum { USUAL_OBJECT = 32 };
    drain_some(copier, minor.may_share ? BYTES_ALONE / USUAL_OBJECT : SIZE_MAX, false);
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

static void scan_card(Copier *copier, size_t card) {
    char *start = (char *)(card << CARD_SHIFT);
    char *end = SMALLER(start + CARD_SIZE, minor.old_top);
    CardScan scan = {*copier, {(Reference *)start, (Reference *)end}};
    scan.copier.top = work_stack_ensure(copier->stack, copier->top, 0);
    for (char *place = (char *)reference_decode(heap.covers[card]); place < end;) {
        Object *object = (Object *)place;
        size_t gap = gap_size(object);
        if (LIKELY(!gap)) {
            push_dirty_fields(&scan, object);
        }
        place += gap ? gap : scan_size(object, object_class(object));
    }
    copier->top = scan.copier.top;
}

static void prefetch_card(size_t card) {
    enum { CACHE_LINE = 64 };
    __builtin_prefetch(&heap.covers[card]);
    for (int offset = -CACHE_LINE; offset < CARD_SIZE; offset += CACHE_LINE) {
        __builtin_prefetch((char *)(card << CARD_SHIFT) + offset);
    }
}

/* Cleans and scans each dirty card of the next stripe, a few cards behind the search for them,
   which prefetches. Updating a field dirties its card again if need be; the search has passed it
   by then. Returns how many were dirty, or -1 if no stripe was left. */
static int scan_stripe(Copier *copier, void (*drain)(Copier *copier)) {
    enum { LEAD = 8 }; /* cards; scanning so many takes longer than a fetch from memory */
    size_t first = __atomic_fetch_add(&minor.next_card, STRIPE_CARDS, __ATOMIC_RELAXED);
    if (first >= minor.card_limit) {
        return -1;
    }
    uint8_t *end = heap_cards + SMALLER(first + STRIPE_CARDS, minor.card_limit);
    uint8_t *next = heap_cards + first;
    size_t queue[LEAD];
    for (unsigned head = 0, tail = 0;;) {
        while (tail - head < LEAD && next &&
               (next = memchr(next, CARD_DIRTY, (size_t)(end - next)))) {
            prefetch_card(queue[tail++ % LEAD] = (size_t)(next - heap_cards));
            *next++ = 0;
        }
        if (head == tail) {
            return (int)tail;
        }
        scan_card(copier, queue[head++ % LEAD]);
        if (copier->top - copier->stack->bottom > SLICE_LENGTH) {
            drain(copier);
        }
    }
}

/* ---- Alone, and then together ---- */

static void work(WorkStack *stack, WorkItem *top, UNUSED void *context) {
    Copier copier = {leader.from_start, leader.from_length, leader.threshold, .stack = stack};
    for (copier.top = top; copier.top; copier.top = workers_take(stack)) {
        do {
            drain_shared(&copier);
        } while (scan_stripe(&copier, drain_shared) >= 0);
    }
    retire(copier.survivor);
    retire(copier.old);
}

static void share_the_rest(void) {
    workers_run(work, leader.top, NULL);
    leader.top = work_stack.bottom;
}

static void drain(void) {
    drain_alone(&leader);
    if (leader.top > work_stack.bottom) {
        share_the_rest();
    }
}

static size_t copied_bytes(void) {
    return (size_t)(leader.old.top - minor.old_top) +
           (size_t)(leader.survivor.top - heap.regions[other_survivor(heap.survivor)].base);
}

static void scan_dirty_cards(void) {
    minor.next_card = card_index(OLD->base);
    minor.card_limit = card_index(minor.old_top + CARD_SIZE - 1);
    size_t most_copied = copied_bytes() + BYTES_ALONE;
    for (int cards = 0, dirty; (dirty = scan_stripe(&leader, drain_alone)) >= 0;) {
        cards += dirty;
        if (minor.may_share && (cards > CARDS_ALONE || copied_bytes() > most_copied)) {
            share_the_rest();
        }
    }
    drain();
    /* The last card also holds the first promoted objects, whose marks may have been cleaned. */
    if (leader.old.top > minor.old_top) {
        card_mark(minor.old_top);
    }
}

static Object *revive(Object *object) {
    if (is_condemned(&leader, reference_encode(object))) {
        object = evacuate(&leader, object, false);
        drain();
    }
    return object;
}

static Object *survivor(Object *object) {
    if (!is_condemned(&leader, reference_encode(object))) {
        return object;
    }
    return HEADER(object) & STATUS_FORWARDED ? copy_of(HEADER(object)) : NULL;
}

/* Where workers may come, the roots' work is gathered first, so that they come once. */
static void update_root(UNUSED RootVisitor *visitor, Object **root) {
    if (!minor.may_share) {
        *root = revive(*root);
    } else if (is_condemned(&leader, reference_encode(*root))) {
        *root = evacuate(&leader, *root, false);
    }
}

/* Old always has the memory for all young objects, but the workers' buffers waste a little more. */
static bool may_share(const char *old_end) {
    enum { PHASES = 2 }; /* the roots and the cards */
    size_t young = region_used(EDEN) + region_used(SURVIVOR);
    return region_used(EDEN) >= SMALLEST_SHARED_EDEN && workers_count() > 1 &&
           young + young / 8 + (size_t)workers_count() * PHASES * BUFFER_SIZE <=
               (size_t)(old_end - OLD->top);
}

static void begin(const Region *to) {
    Reference start = reference_encode((Object *)SMALLER(EDEN->base, SURVIVOR->base));
    leader = (Copier){
        .from_start = start,
        .from_length = reference_encode((Object *)LARGER(EDEN->top, SURVIVOR->top)) - start,
        .threshold = options.tenuring_threshold,
        .survivor = {to->base, to->end},
        .old = {OLD->top, OLD->base + OLD->committed},
        .stack = &work_stack,
        .top = work_stack.bottom,
    };
    minor = (__typeof__(minor)){may_share(leader.old.end), OLD->top};
    references_begin(SOFT_KEEP_ALL);
}

/* Roots go first, so that when the survivor space overflows it is the objects that old ones hold,
   which are the likelier to last, that are promoted. */
size_t minor_collect(void) {
    Region *to = &heap.regions[other_survivor(heap.survivor)];
    begin(to);

    RootVisitor visitor = {update_root};
    size_t frames_scanned = 0;
    EACH_THREAD (thread) {
        frames_scanned += FRAMES_PER_THREAD + thread_visit_young_roots(thread, &visitor);
    }
    roots_visit_young(ROOTS_GLOBAL | ROOTS_OF_CLASS, &visitor);
    drain();
    scan_dirty_cards();
    minor.may_share = false; /* each revived object could leave a buffer for each worker unused */
    references_settle(&(Tracer){survivor, revive, roots_visit_young});

    region_cut(EDEN, EDEN->base);
    region_cut(SURVIVOR, SURVIVOR->base);
    to->top = leader.survivor.top;
    OLD->top = leader.old.top;
    heap.survivor = other_survivor(heap.survivor);
    return frames_scanned;
}
