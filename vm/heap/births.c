#include "vm/heap/births.h"

#include <sys/mman.h>

#include "vm/core/loader.h"
#include "vm/heap/walk.h"
#include "vm/outside/clock.h"

enum { BIRTHS_IN_RANGE_SHIFT = 36, ORDINALS_IN_RANGE_SHIFT = 19 };

Births births = {.alarm = UINT64_MAX, .last_by_service = FIRST_STRAY_BIRTH};

/* Where `last` stood when the history was left. */
static uint64_t last_of_history = UINT64_MAX;

/* The cards on which births have lately been seen in the old generation. All forks share them, and
   most have an old object at one address, so one's search saves the others theirs. A hint may be
   wrong in any way. */
enum { HINTED_BIRTHS = 4093, HINTS_PER_BIRTH = 4 };
typedef _Atomic uint32_t Hints[HINTS_PER_BIRTH];
static Hints *hints;

void births_begin(void) {
    birth_size = sizeof(uint64_t);
    hints = mmap(NULL, HINTED_BIRTHS * sizeof *hints, PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (hints == MAP_FAILED) {
        fatal("no memory for a history's ids");
    }
}

void births_leave_history(unsigned range) {
    uint64_t first = FIRST_STRAY_BIRTH + ((uint64_t)range << BIRTHS_IN_RANGE_SHIFT);
    last_of_history = SMALLER(last_of_history, births.last);
    births = (Births){.last = first,
                      .alarm = UINT64_MAX,
                      .last_by_service = first + ((uint64_t)1 << (BIRTHS_IN_RANGE_SHIFT - 1)),
                      .last_ordinal = FIRST_STRAY_ORDINAL + (range << ORDINALS_IN_RANGE_SHIFT)};
}

static uint64_t last_by_now(void) {
    return LARGER(births.last, clock_now() * BIRTHS_PER_TICK);
}

void births_give(const Thread *thread, Object *object, size_t size) {
    FIELD(uint64_t, object, size - sizeof(uint64_t)) =
        thread->service ? ++births.last_by_service : (births.last = last_by_now() + 1);
}

bool births_try_give(const Thread *thread, Object *object, size_t size) {
    bool is_quiet = last_by_now() < births.alarm;
    if (is_quiet) {
        births_give(thread, object, size);
    }
    return is_quiet;
}

/* Should two names collide, the order of loading decides after all. */
static uint32_t ordinal_by_name(Class *class) {
    const uint32_t first = FIRST_STRAY_ORDINAL / 2;
    static Table taken;
    uint64_t loader = class->loader->object ? object_birth(*class->loader->object) : 0;
    uint32_t ordinal = (uint32_t)hash_bytes_seeded(class->name->text, class->name->length, loader);
    while (table_get(&taken, first + ordinal % first)) {
        ordinal++;
    }
    table_put(&taken, first + ordinal % first, class);
    return first + ordinal % first;
}

void births_give_ordinal(Class *class) {
    if (class->component) {
        class->ordinal = class->component->ordinal;
    } else if (births_are_kept() && !class->hidden) {
        class->ordinal = ordinal_by_name(class);
    } else {
        class->ordinal = ++births.last_ordinal;
    }
}

static uint64_t birth_before(const char *end) {
    return ((const uint64_t *)end)[-1];
}

uint64_t object_birth(const Object *object) {
    return birth_before((const char *)object + object_size(object));
}

bool birth_has_happened(uint64_t birth) {
    return birth >= FIRST_STRAY_BIRTH || birth <= SMALLER(births.last, last_of_history);
}

void births_note_place(const Object *object) {
    _Atomic uint32_t *cards = hints[object_birth(object) % HINTED_BIRTHS];
    uint32_t card = (uint32_t)card_index(object);
    /* It moves to the front. */
    for (uint32_t i = 0, displaced = card; !is_young(object) && i < HINTS_PER_BIRTH; i++) {
        displaced = atomic_exchange(&cards[i], displaced);
        if (displaced == card) {
            break;
        }
    }
}

/* Among the objects that start from `place` up to `limit`. */
static Object *find_between(char *place, const char *limit, uint64_t birth) {
    for (char *end; place < limit; place = end) {
        Object *object = (Object *)place;
        end = place + walk_step(object);
        if (birth_before(end) == birth && !gap_size(object) &&
            object_class(object)->shape != SHAPE_MIRROR) {
            return object;
        }
    }
    return NULL;
}

static Object *find_by_hint(uint64_t birth) {
    Object *found = NULL;
    for (size_t i = 0; !found && i < HINTS_PER_BIRTH; i++) {
        size_t card = hints[birth % HINTED_BIRTHS][i];
        char *start = (char *)(card << CARD_SHIFT);
        if (start >= OLD->base && start < OLD->top) {
            found = find_between((char *)reference_decode(heap.covers[card]),
                                 SMALLER(start + CARD_SIZE, OLD->top), birth);
        }
    }
    return found;
}

/* The young generation comes first, since a checkpoint has little in it. */
Object *births_find(uint64_t birth) {
    Object *found = find_by_hint(birth);
    const Region *const regions[] = {SURVIVOR, EDEN, OLD};
    walk_cover_buffers(true);
    for (size_t i = 0; !found && i < COUNT_OF(regions); i++) {
        found = find_between(regions[i]->base, regions[i]->top, birth);
    }
    walk_cover_buffers(false);
    return found;
}
