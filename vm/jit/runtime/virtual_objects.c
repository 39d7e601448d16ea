#include "vm/jit/runtime/virtual_objects.h"

#include "vm/heap/collect.h"
#include "vm/host/mutex.h"
#include "vm/threads/monitor.h"

/* Two threads may read the frames of a third at once. */
static Mutex building = MUTEX(VIRTUAL_OBJECTS);

static const ObjectRecord *object_record(const Activation *activation, uint32_t place) {
    return place ? (const ObjectRecord *)(activation->code->records + place) : NULL;
}

#define EACH_OBJECT_RECORD(name, activation)                                                     \
    for (const ObjectRecord *name = object_record(activation, (activation)->safepoint->objects); \
         name; name = object_record(activation, name->next))

static const ObjectRecord *record_at(const Activation *activation, Location location) {
    EACH_OBJECT_RECORD(record, activation) {
        if (record->location == location) {
            return record;
        }
    }
    fatal("a frame holds a virtual object that has no record");
}

static Object **built_objects(const Activation *activation) {
    const PendingDeopt *pending = activation_pending_deopt(activation);
    return pending ? pending->objects : NULL;
}

Object *virtual_object_at(const Activation *activation, Location location) {
    Object **objects = built_objects(activation);
    return objects ? objects[location - FIRST_VIRTUAL] : handle_get(released_slot_marker);
}

bool virtual_object_needs(const Activation *activation, Location virtual, Location location) {
    if (built_objects(activation)) {
        return false;
    }
    const ObjectRecord *record = record_at(activation, virtual);
    for (unsigned i = 0; i < record->field_count; i++) {
        Location field = record->fields[i].location;
        if (field == location ||
            (location_is_virtual(field) && virtual_object_needs(activation, field, location))) {
            return true;
        }
    }
    return record->pointer == location;
}

static Class *class_of_record(const Activation *activation, const ObjectRecord *record) {
    return object_class(activation_value_at(activation, record->stand_in).object);
}

Class *virtual_objects_class(const Activation *activation, unsigned index) {
    EACH_OBJECT_RECORD(record, activation) {
        if (!index--) {
            return class_of_record(activation, record);
        }
    }
    return NULL;
}

/* An object lies only in those that an earlier round of the pass removed, so there is no cycle. */
static bool build(const Activation *activation, Object **objects, Location location) {
    const ObjectRecord *record = record_at(activation, location);
    Object **object = &objects[location - FIRST_VIRTUAL];
    Object *pointer = activation_value_at(activation, record->pointer).object;
    if (*object || pointer != activation_value_at(activation, record->stand_in).object) {
        *object = *object ? *object : pointer;
        return true;
    }
    *object = heap_new_without_collecting(object_class(pointer), record->length);
    for (unsigned i = 0; *object && i < record->field_count; i++) {
        FieldRecord field = record->fields[i];
        bool is_virtual = location_is_virtual(field.location);
        if (is_virtual && !build(activation, objects, field.location)) {
            return false;
        }
        object_write(*object, field.offset, field.type,
                     is_virtual ? (Value){.object = objects[field.location - FIRST_VIRTUAL]}
                                : activation_value_at(activation, field.location));
    }
    return *object;
}

/* The collector has not kept up the fields of an object that a write has put out of reach. */
static bool build_all(const Activation *activation, Object **objects) {
    EACH_RECORD(record, activation) {
        for (unsigned i = 0; i < record_length(activation, record); i++) {
            Location location = activation_location(activation, record, i);
            if (location_is_virtual(location) && !build(activation, objects, location)) {
                return false;
            }
        }
    }
    return true;
}

/* The code has not locked them. Entries that it would have elided anyway wait for deoptimisation.
 */
static void enter_monitors(Thread *owner, const Activation *activation, Object **objects) {
    EACH_RECORD(record, activation) {
        unsigned first = record_length(activation, record) - record->monitor_count;
        for (unsigned i = 0; i < record->monitor_count; i++) {
            Location location = record->locations[first + i];
            if (location_is_virtual(location) && !record_elides(record, i)) {
                monitor_enter_without_blocking(owner, objects[location - FIRST_VIRTUAL]);
            }
        }
    }
}

static void build_once(Thread *owner, const Activation *activation) {
    Object **objects = allocate_zeroed(activation->code->virtual_count * sizeof(Object *));
    if (!build_all(activation, objects)) {
        free(objects);
        return;
    }
    enter_monitors(owner, activation, objects);
    owner->young_roots_are_known = false;
    activation_schedule_deopt(activation)->objects = objects;
}

bool virtual_objects_build(Thread *owner, const Activation *activation) {
    if (!activation->safepoint->objects || built_objects(activation)) {
        return true;
    }
    if (heap_stands_still()) {
        return false;
    }
    mutex_lock(&building);
    if (!built_objects(activation)) {
        build_once(owner, activation);
    }
    mutex_unlock(&building);
    return built_objects(activation);
}

static size_t total_size(const Activation *activation) {
    size_t size = 0;
    EACH_OBJECT_RECORD(record, activation) {
        const Class *class = class_of_record(activation, record);
        size += class_is_array(class) ? array_size(class, record->length) : class->instance_size;
    }
    return size;
}

/* Once the frame is to deoptimise, the collector reads only what its records name. That matters at
   a trap, which several guards may share. */
bool virtual_objects_build_or_collect(Thread *thread, const Activation *activation) {
    while (!virtual_objects_build(thread, activation)) {
        activation_schedule_deopt(activation);
        if (!collect_for(thread, (Demand){.size = total_size(activation)})) {
            return false;
        }
    }
    return true;
}
