#include "vm/heap/large_arrays.h"

#include <stdlib.h>
#include <string.h>

#include "vm/heap/collect.h"
#include "vm/heap/walk.h"

/* Zeroing this much takes about as long as a minor collection with little to copy. */
#define SMALLEST_LARGE (16 * MIB)

enum {
    /* While any array is followed, minor collections read dirty cards twice. So one that has lived
       as long as a young object can is left to the full collection. */
    LONGEST_FOLLOWED = 15,
    /* These keep the searches and the remembered set small. */
    MOST_FOLLOWED = 32,
    MOST_FIELDS = 1024,
};

typedef struct Followed {
    Object *array;
    uint64_t birth; /* heap_epoch then */
    bool is_named;
} Followed;

static Followed followed[MOST_FOLLOWED];
static _Atomic size_t followed_count;
static Reference *fields[MOST_FIELDS];
static size_t field_count;

/* One that is larger than a survivor space would be copied to old at its first collection. */
bool array_is_large(const Class *class, size_t size) {
    return size >= SMALLEST_LARGE && class->shape != SHAPE_OBJECT_ARRAY &&
           size > region_capacity(SURVIVOR);
}

void large_arrays_follow(Object *array) {
    size_t count = followed_count;
    while (count < MOST_FOLLOWED) {
        if (atomic_compare_exchange_weak(&followed_count, &count, count + 1)) {
            followed[count] = (Followed){.array = array, .birth = heap_epoch};
            return;
        }
    }
}

void large_arrays_forget(void) {
    followed_count = 0;
    field_count = 0;
}

static Followed *find(const Object *object) {
    for (size_t i = 0, count = followed_count; object && i < count; i++) {
        if (followed[i].array == object) {
            return &followed[i];
        }
    }
    return NULL;
}

/* ---- The remembered fields ---- */

ALWAYS_INLINE void remember_field(void *context, Reference *field) {
    const ReferenceRun *stretch = context;
    const Object *object = reference_decode(*field);
    if (field < stretch->first || field >= stretch->end || is_young(object) || !find(object)) {
        return;
    }
    if (field_count == MOST_FIELDS) {
        large_arrays_forget();
    } else {
        fields[field_count++] = field;
    }
}

/* `place` is the object that covers `start`. Of a long array, only that stretch is read. */
static void remember_stretch(char *place, char *start, char *end) {
    ReferenceRun stretch = {(Reference *)start, (Reference *)end};
    while (place < end) {
        Object *object = (Object *)place;
        if (gap_size(object)) {
            place += gap_size(object);
            continue;
        }
        const Class *class = object_class(object);
        scan_instance_fields(object, class, remember_field, &stretch);
        if (class->shape == SHAPE_REFERENCE) {
            remember_field(&stretch, scan_referent(object));
        }
        ReferenceRun run = scan_run(object, class);
        for (Reference *field = LARGER(run.first, stretch.first);
             field < SMALLER(run.end, stretch.end); field++) {
            remember_field(&stretch, field);
        }
        place += scan_size(object, class);
    }
}

static void drop_aged_arrays(void) {
    size_t kept = 0;
    for (size_t i = 0; i < followed_count; i++) {
        if (heap_epoch - followed[i].birth < LONGEST_FOLLOWED) {
            followed[kept++] = followed[i];
        }
    }
    followed_count = kept;
}

/* Those on dirty cards are about to be found again. */
static void drop_stale_fields(void) {
    size_t kept = 0;
    for (size_t i = 0; i < field_count; i++) {
        if (heap_cards[card_index(fields[i])] != CARD_DIRTY && find(reference_decode(*fields[i]))) {
            fields[kept++] = fields[i];
        }
    }
    field_count = kept;
}

void large_arrays_before_minor(void) {
    drop_aged_arrays();
    drop_stale_fields();
    uint8_t *end = heap_cards + card_index(OLD->top + CARD_SIZE - 1);
    for (uint8_t *next = heap_cards + card_index(OLD->base);
         followed_count && (next = memchr(next, CARD_DIRTY, (size_t)(end - next))); next++) {
        size_t card = (size_t)(next - heap_cards);
        char *start = (char *)(card << CARD_SHIFT);
        remember_stretch((char *)reference_decode(heap.covers[card]), start,
                         SMALLER(start + CARD_SIZE, OLD->top));
    }
}

void large_arrays_after_minor(char *promoted) {
    if (followed_count) {
        remember_stretch(promoted, promoted, OLD->top);
    }
}

/* ---- Reuse ---- */

static void note_name(const Object *object) {
    Followed *entry = is_young(object) ? NULL : find(object);
    if (entry) {
        entry->is_named = true;
    }
}

static void note_root(UNUSED RootVisitor *visitor, Object **root) {
    note_name(*root);
}

ALWAYS_INLINE void note_field(UNUSED void *context, Reference *field) {
    note_name(reference_decode(*field));
}

static void find_names(void) {
    full_visit_roots(&(RootVisitor){note_root});
    for (size_t i = 0; i < field_count; i++) {
        note_field(NULL, fields[i]);
    }
    for (char *place = SURVIVOR->base; place < SURVIVOR->top; place += walk_step((Object *)place)) {
        if (!gap_size((Object *)place)) {
            scan_all((Object *)place, object_class((Object *)place), note_field, NULL);
        }
    }
}

static char *end_of(const Object *array) {
    return (char *)array + array_size(object_class(array), array_length(array));
}

/* Neighbours among those followed, which together have room for a new array. */
typedef struct Room {
    size_t first;
    size_t count; /* 0 when there is none */
} Room;

static int by_address(const void *left, const void *right) {
    const Object *first = ((const Followed *)left)->array;
    const Object *second = ((const Followed *)right)->array;
    return (first > second) - (first < second);
}

/* What the new array leaves over must make an array too. */
static Room find_room(size_t size) {
    size_t first = 0;
    for (size_t last = 0; last < followed_count; last++) {
        if (followed[last].is_named) {
            first = last + 1;
            continue;
        }
        if (last > first && end_of(followed[last - 1].array) != (char *)followed[last].array) {
            first = last;
        }
        size_t room = (size_t)(end_of(followed[last].array) - (char *)followed[first].array);
        if (room == size || room >= size + ARRAY_DATA_OFFSET) {
            return (Room){first, last + 1 - first};
        }
    }
    return (Room){0};
}

static void assume_all_dead(void) {
    qsort(followed, followed_count, sizeof *followed, by_address);
    for (size_t i = 0; i < followed_count; i++) {
        followed[i].is_named = false;
    }
}

bool large_arrays_may_hold(size_t size) {
    assume_all_dead();
    return find_room(size).count;
}

static Object *place_array(char *place, Class *class, int32_t length) {
    memset(place, 0, ARRAY_DATA_OFFSET);
    ((Object *)place)->class = (uint32_t)(uintptr_t) class;
    ((Array *)place)->length = length;
    old_record(place, array_size(class, length));
    large_arrays_follow((Object *)place);
    return (Object *)place;
}

Object *large_arrays_reuse(Class *class, int32_t length) {
    size_t size = array_size(class, length);
    assume_all_dead();
    find_names();
    Room room = find_room(size);
    if (!room.count) {
        return NULL;
    }
    char *start = (char *)followed[room.first].array;
    const Object *last = followed[room.first + room.count - 1].array;
    Class *last_class = object_class(last);
    size_t rest = (size_t)(end_of(last) - start) - size;
    followed_count -= room.count;
    memmove(&followed[room.first], &followed[room.first + room.count],
            (followed_count - room.first) * sizeof *followed);
    Object *array = place_array(start, class, length);
    /* The rest stays a dead array, which a later one can have along with its neighbours. */
    if (rest) {
        place_array(start + size, last_class,
                    (int32_t)((rest - ARRAY_DATA_OFFSET) >> last_class->element_shift));
    }
    return array;
}
