#include "vm/heap/births.h"

#include "vm/core/loader.h"
#include "vm/heap/walk.h"
#include "vm/outside/clock.h"

enum { BIRTHS_IN_RANGE_SHIFT = 36, ORDINALS_IN_RANGE_SHIFT = 19 };

Births births = {.alarm = UINT64_MAX, .last_by_service = FIRST_STRAY_BIRTH};

/* Where `last` stood when the history was left. */
static uint64_t last_of_history = UINT64_MAX;

void births_begin(void) {
    birth_size = sizeof(uint64_t);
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

static Object *find_in(const Region *region, uint64_t birth) {
    for (char *place = region->base, *end; place < region->top; place = end) {
        Object *object = (Object *)place;
        end = place + walk_step(object);
        if (birth_before(end) == birth && !gap_size(object) &&
            object_class(object)->shape != SHAPE_MIRROR) {
            return object;
        }
    }
    return NULL;
}

/* The smallest space comes first. */
Object *births_find(uint64_t birth) {
    walk_cover_buffers(true);
    Object *found = find_in(SURVIVOR, birth);
    bool old_is_smaller = region_used(OLD) < region_used(EDEN);
    found = found ? found : find_in(old_is_smaller ? OLD : EDEN, birth);
    found = found ? found : find_in(old_is_smaller ? EDEN : OLD, birth);
    walk_cover_buffers(false);
    return found;
}
