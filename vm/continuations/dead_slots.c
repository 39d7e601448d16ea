/* The dead slots of frozen frames; see heap/dead_slots.h. Their values lie in ordinary arrays, so
   for one collection each reference that only dead slots use is moved from its array to a weak
   root. */
#include "vm/heap/dead_slots.h"
#include "vm/continuations/freezer.h"
#include "vm/core/lookup.h"
#include "vm/heap/hooks.h"
#include "vm/heap/walk.h"
#include "vm/library/continuation_fields.h"

typedef struct WeakenedSlot {
    Handle values; /* both are weak */
    Handle object;
    int32_t index;
} WeakenedSlot;

static VECTOR(WeakenedSlot) weakened;

typedef struct Weakener {
    DeadSlots slots;
    Table dead_by_shape;
} Weakener;

/* For each of the values, whether it is a reference that only dead slots use. */
static bool *find_dead(DeadSlots *slots, const ShapeKey *key, int32_t count) {
    bool *is_dead = ARENA_ARRAY(&slots->arena, bool, count + 1);
    VECTOR_EACH (cell, &key->cells) {
        if (cell >= key->cells.items + STOP_CELLS && cell_kind(*cell) == CELL_REFERENCE) {
            is_dead[cell_index(*cell)] = true;
        }
    }
    const Cell *cell = key->cells.items + STOP_CELLS;
    VECTOR_EACH (frame, &key->frames) {
        unsigned slot_count = shape_frame_slots(frame);
        for (unsigned i = 0; i < slot_count + frame->operand_count + frame->monitor_count;
             i++, cell++) {
            if (cell_kind(*cell) == CELL_REFERENCE &&
                (i >= slot_count ||
                 !dead_slots_is_dead(slots, frame->body, LARGER(frame->bci, 0), i))) {
                is_dead[cell_index(*cell)] = false;
            }
        }
    }
    return is_dead;
}

static void weaken(Weakener *weakener, const StackShape *shape, Object *values) {
    bool *is_dead = table_get(&weakener->dead_by_shape, (uintptr_t)shape);
    if (!is_dead) {
        is_dead = find_dead(&weakener->slots, &shape->key, array_length(values));
        table_put(&weakener->dead_by_shape, (uintptr_t)shape, is_dead);
    }
    for (int32_t i = 0; i < array_length(values); i++) {
        Object *object = array_get(values, i);
        if (is_dead[i] && object != *released_slot_marker) {
            VECTOR_PUSH(&weakened, (WeakenedSlot){heap_new_weak(values), heap_new_weak(object), i});
            array_set(values, i, *released_slot_marker);
        }
    }
}

static void weaken_region(Weakener *weakener, const Region *region) {
    for (char *place = region->base; place < region->top; place += walk_step((Object *)place)) {
        Object *object = (Object *)place;
        if (!gap_size(object) && object_is_instance(object, known.Continuation) &&
            frozen_shape(object)) {
            weaken(weakener, frozen_shape(object), continuation_object_values(object));
        }
    }
}

void frozen_slots_weaken(void) {
    if (!known.Continuation || !shapes_exist() || !handle_get(released_slot_marker)) {
        return;
    }
    Weakener weakener = {0};
    for (Space space = 0; space < SPACE_METASPACE; space++) {
        weaken_region(&weakener, &heap.regions[space]);
    }
    table_free(&weakener.dead_by_shape);
    dead_slots_free(&weakener.slots);
}

void frozen_slots_restore(void) {
    VECTOR_EACH (slot, &weakened) {
        if (*slot->values && *slot->object) {
            array_set(*slot->values, slot->index, *slot->object);
        }
        heap_delete_root(slot->values);
        heap_delete_root(slot->object);
    }
    VECTOR_FREE(&weakened);
}
