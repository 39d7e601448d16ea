#include "vm/debug/ids.h"

#include <string.h>

#include "protocol/support/sparse.h"
#include "vm/heap/heap.h"
#include "vm/heap/spaces.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/threads/safepoint.h"

/* A class's id holds its ordinal and its dimensions, and lies above every object's. A member's
   holds its class's ordinal and its index, which leaves the top bits for a version of the class. */
#define FIRST_CLASS_ID ((JdwpId)1 << 51)
#define FIELD_MARK ((JdwpId)1 << 52) /* so that no field passes for a method */
enum { DIMENSION_BITS = 8, INDEX_BITS = 16, VERSION_SHIFT = 48 };

/* Fresh objects are let go early, oldest first, past this many or this share of the heap. */
enum { MOST_FRESH_OBJECTS = 256, FRESH_HEAP_DIVISOR = 8 };

typedef struct Fresh {
    JdwpId id;
    size_t size;
    unsigned ages_left;
} Fresh;

typedef struct Identity {
    JdwpId id;
    Handle object; /* weak */
    Handle pin;    /* a global root, or NULL */
    int64_t times_sent;
    bool is_fresh; /* pinned only because the debugger has just made it */
} Identity;

static struct {
    JdwpId last_object;
    Table by_id;
    Table by_address; /* right for the collection `epoch` only */
    uint64_t epoch;
    bool is_transient;
    JdwpId last_lasting;
    VECTOR(Object *) transients;   /* by id, counting on from `last_object` */
    SparseArray transient_numbers; /* by address: the place in `transients`, counted from 1 */
    Table transients_by_birth;     /* in place of those two */
    VECTOR(Fresh) fresh;           /* oldest first */
    Table classes;                 /* by id: those that the connection has been given */
    Table class_pins;
    Table dead; /* births that a search has not found */
} ids;

JdwpId ids_missed;
bool ids_are_fleeting;

static void free_identity(Identity *identity) {
    heap_delete_root(identity->object);
    heap_delete_root(identity->pin);
    free(identity);
}

/* Also frees the identities of collected objects, which a debugger may never dispose of. Ids are
   not used again, so an unknown one reads as collected. */
static void index_by_address(void) {
    if (ids.epoch == heap_epoch) {
        return;
    }
    ids.epoch = heap_epoch;
    VECTOR(JdwpId) collected = {0};
    table_free(&ids.by_address);
    TABLE_EACH (entry, &ids.by_id) {
        Identity *identity = entry->value;
        if (*identity->object) {
            table_put(&ids.by_address, (uintptr_t)*identity->object, identity);
        } else {
            VECTOR_PUSH(&collected, identity->id);
        }
    }
    VECTOR_EACH (id, &collected) {
        free_identity(table_remove(&ids.by_id, *id));
    }
    VECTOR_FREE(&collected);
}

static JdwpId class_id(uint64_t ordinal, unsigned dimensions) {
    return FIRST_CLASS_ID + (ordinal << DIMENSION_BITS) + dimensions;
}

bool ids_names(JdwpId id, const Class *class) {
    return id == class_id(class->ordinal, class->dimensions);
}

bool ids_is_class(JdwpId id) {
    return id >= FIRST_CLASS_ID;
}

JdwpId ids_of_class(Class *class) {
    if (!class) {
        return 0;
    }
    JdwpId id = class_id(class->ordinal, class->dimensions);
    table_put(&ids.classes, id, class);
    return id;
}

static Class *search_class(JdwpId id) {
    AUTO_RELEASE Arena arena = {0};
    ClassList classes = loaders_list_classes(&arena);
    for (Type type = TYPE_BOOLEAN; type < TYPE_COUNT; type++) {
        VECTOR_PUSH_IN(&arena, &classes, primitive_classes[type]);
    }
    VECTOR_EACH (class, &classes) {
        if (*class && ids_names(id, *class)) {
            ids_of_class(*class);
            return *class;
        }
    }
    return NULL;
}

static Class *find_class(JdwpId id) {
    Class *class = table_get(&ids.classes, id);
    if (!class && births_are_kept() && !(class = search_class(id))) {
        ids_missed = id;
    }
    return class;
}

static JdwpId transient_id(Object *object) {
    if (births_are_kept()) {
        table_put(&ids.transients_by_birth, object_birth(object), object);
        return object_birth(object);
    }
    uint32_t *number = sparse_cell(&ids.transient_numbers, (uintptr_t)object / SMALLEST_OBJECT);
    if (!*number) {
        VECTOR_PUSH(&ids.transients, object);
        *number = (uint32_t)ids.transients.count;
    }
    return ids.last_object + *number;
}

void ids_begin_transient(size_t lasting) {
    ids.is_transient = true;
    ids.last_lasting = ids.last_object + lasting;
}

void ids_end_transient(void) {
    ids.is_transient = false;
    VECTOR_FREE(&ids.transients);
    sparse_free(&ids.transient_numbers);
    table_free(&ids.transients_by_birth);
}

static Identity *add_identity(Object *object) {
    index_by_address();
    ids.last_object++;
    Identity *identity = allocate_zeroed(sizeof *identity);
    *identity = (Identity){.id = births_are_kept() ? object_birth(object) : ids.last_object,
                           .object = heap_new_weak(object)};
    if (births_are_kept()) {
        births_note_place(object);
    }
    table_put(&ids.by_id, identity->id, identity);
    table_put(&ids.by_address, (uintptr_t)object, identity);
    return identity;
}

JdwpId ids_of_object(Object *object) {
    if (!object || object_class(object)->shape == SHAPE_MIRROR) {
        return object ? ids_of_class(mirror_class(object)) : 0;
    }
    if (ids_are_fleeting) {
        return object_birth(object);
    }
    index_by_address();
    Identity *identity = table_get(&ids.by_address, (uintptr_t)object);
    if (!identity && ids.is_transient && ids.last_object == ids.last_lasting) {
        return transient_id(object);
    }
    identity = identity ? identity : add_identity(object);
    identity->times_sent++;
    return identity->id;
}

bool ids_is_known(const Object *object) {
    index_by_address();
    return table_get(&ids.by_address, (uintptr_t)object) ||
           sparse_get(&ids.transient_numbers, (uintptr_t)object / SMALLEST_OBJECT);
}

static JdwpId member_id(Class *holder, size_t index) {
    ids_of_class(holder);
    return (JdwpId)holder->ordinal << INDEX_BITS | index;
}

JdwpId ids_of_method(Method *method) {
    return method ? member_id(method->holder, method->index) : 0;
}

JdwpId ids_of_field(Field *field) {
    return field ? FIELD_MARK | member_id(field->holder, (size_t)(field - field->holder->fields))
                 : 0;
}

JdwpTag ids_tag(const Object *object) {
    if (!object) {
        return JDWP_TAG_OBJECT;
    }
    Class *class = object_class(object);
    if (class_is_array(class)) {
        return JDWP_TAG_ARRAY;
    }
    if (class == known.String) {
        return JDWP_TAG_STRING;
    }
    if (class->shape == SHAPE_MIRROR || class->shape == SHAPE_LOADER) {
        return class->shape == SHAPE_MIRROR ? JDWP_TAG_CLASS_OBJECT : JDWP_TAG_CLASS_LOADER;
    }
    if (class_is_subtype(class, known.Thread)) {
        return JDWP_TAG_THREAD;
    }
    return class_is_subtype(class, known.ThreadGroup) ? JDWP_TAG_THREAD_GROUP : JDWP_TAG_OBJECT;
}

JdwpTypeTag ids_type_tag(const Class *class) {
    if (class_is_array(class)) {
        return JDWP_TYPE_ARRAY;
    }
    return class_is_interface(class) ? JDWP_TYPE_INTERFACE : JDWP_TYPE_CLASS;
}

JdwpValue ids_value(Object *object) {
    return (JdwpValue){ids_tag(object), ids_of_object(object)};
}

JdwpValue ids_typed_value(Type type, Value value) {
    JdwpTag tag = (JdwpTag)type_info[type].letter;
    switch (type) {
    case TYPE_REFERENCE:
        return ids_value(value.object);
    case TYPE_VOID:
        return (JdwpValue){.tag = tag};
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return (JdwpValue){tag, (uint64_t)value.j};
    case TYPE_FLOAT:
        return (JdwpValue){tag, (uint32_t)value.i};
    default:
        return (JdwpValue){tag, (uint64_t)(int64_t)value_narrow(value, type).i};
    }
}

static Identity *find_identity(JdwpId id) {
    return id ? table_get(&ids.by_id, id) : NULL;
}

/* Threads are asked for at nearly every stop, and are found without a walk through the heap. */
static Object *search_threads(JdwpId id) {
    EACH_THREAD (thread) {
        if (thread->object && object_birth(thread->object) == id) {
            return thread->object;
        }
    }
    return NULL;
}

/* For an id that another back end has given out. */
static Object *search_object(JdwpId id) {
    if (!birth_has_happened(id) || table_get(&ids.dead, id)) {
        ids_missed = id;
        return NULL;
    }
    safepoint_begin(current_thread);
    Object *object = search_threads(id);
    if (object || (object = births_find(id))) {
        add_identity(object);
    } else {
        table_put(&ids.dead, ids_missed = id, &ids.dead);
    }
    safepoint_end(current_thread);
    return object;
}

static Object *find_object(JdwpId id) {
    const Identity *identity = find_identity(id);
    if (identity && *identity->object) {
        return *identity->object;
    }
    if (id - ids.last_object - 1 < ids.transients.count) {
        return ids.transients.items[id - ids.last_object - 1];
    }
    if (!id || !births_are_kept()) {
        return NULL;
    }
    Object *transient = table_get(&ids.transients_by_birth, id);
    return transient ? transient : search_object(id);
}

JdwpError ids_object(JdwpId id, Object **out) {
    const Class *class = ids_is_class(id) ? find_class(id) : NULL;
    *out = class ? class_mirror(class) : ids_is_class(id) ? NULL : find_object(id);
    return *out ? JDWP_OK : JDWP_ERROR_INVALID_OBJECT;
}

JdwpError ids_class(JdwpId id, Class **out) {
    Object *object;
    JDWP_TRY(ids_object(id, &object));
    if (!ids_is_class(id)) {
        return JDWP_ERROR_INVALID_CLASS;
    }
    *out = mirror_class(object);
    return JDWP_OK;
}

static const Class *find_holder(JdwpId member) {
    return member && !(member >> VERSION_SHIFT) ? find_class(class_id(member >> INDEX_BITS, 0))
                                                : NULL;
}

JdwpError ids_method(JdwpId id, Method **out) {
    const Class *holder = find_holder(id);
    *out = holder && (uint16_t)id < holder->method_count ? holder->methods[(uint16_t)id] : NULL;
    return *out ? JDWP_OK : JDWP_ERROR_INVALID_METHODID;
}

JdwpId ids_of_body(const Body *body) {
    JdwpId version = body_pool(body)->redefinition % UINT16_MAX + 1;
    return ids_of_method(body->method) | version << VERSION_SHIFT;
}

JdwpError ids_body(JdwpId id, Method **method, Body **body) {
    JdwpId method_id = id & (((JdwpId)1 << VERSION_SHIFT) - 1);
    JDWP_TRY(ids_method(method_id, method));
    *body = id == method_id ? NULL : (*method)->body;
    while (*body && ids_of_body(*body) != id) {
        *body = (*body)->previous;
    }
    return *body || id == method_id ? JDWP_OK : JDWP_ERROR_INVALID_METHODID;
}

JdwpError ids_field(JdwpId id, Field **out) {
    const Class *holder = find_holder(id ^ FIELD_MARK);
    *out = holder && (uint16_t)id < holder->field_count ? &holder->fields[(uint16_t)id] : NULL;
    return *out ? JDWP_OK : JDWP_ERROR_INVALID_FIELDID;
}

static void set_pin(Identity *identity, bool pinned) {
    heap_delete_root(identity->pin);
    identity->pin = pinned ? heap_new_global(*identity->object) : NULL;
    identity->is_fresh = false;
}

JdwpError ids_pin(JdwpId id, bool pinned) {
    Object *object;
    if (ids_object(id, &object) != JDWP_OK) {
        return pinned ? JDWP_ERROR_INVALID_OBJECT : JDWP_OK;
    }
    if (!ids_is_class(id)) {
        set_pin(find_identity(id), pinned);
        return JDWP_OK;
    }
    heap_delete_root(table_remove(&ids.class_pins, id));
    if (pinned) {
        table_put(&ids.class_pins, id, heap_new_global(object));
    }
    return JDWP_OK;
}

JdwpError ids_is_collected(JdwpId id, bool *out) {
    *out = ids_object(id, &(Object *){0}) != JDWP_OK;
    return id ? JDWP_OK : JDWP_ERROR_INVALID_OBJECT;
}

static void let_go(const Fresh *fresh) {
    Identity *identity = find_identity(fresh->id);
    if (identity && identity->is_fresh) {
        set_pin(identity, false);
    }
}

/* Keeps the newest that are within their time and the limits, and always the very newest. */
static void trim_fresh(void) {
    size_t first_kept = ids.fresh.count;
    size_t bytes = 0;
    for (size_t i = ids.fresh.count; i-- > 0;) {
        Fresh fresh = ids.fresh.items[i];
        size_t kept = ids.fresh.count - first_kept;
        bytes += fresh.size;
        if (fresh.ages_left && (!kept || (kept < MOST_FRESH_OBJECTS &&
                                          bytes < heap_maximum_bytes() / FRESH_HEAP_DIVISOR))) {
            ids.fresh.items[--first_kept] = fresh;
        } else {
            let_go(&fresh);
        }
    }
    ids.fresh.count -= first_kept;
    if (first_kept) {
        memmove(ids.fresh.items, ids.fresh.items + first_kept, ids.fresh.count * sizeof(Fresh));
    }
}

JdwpId ids_of_fresh_object(Object *object, Freshness freshness) {
    JdwpId id = ids_of_object(object);
    Identity *identity = find_identity(id);
    if (identity && !identity->pin) {
        set_pin(identity, true);
        identity->is_fresh = true;
        VECTOR_PUSH(&ids.fresh, (Fresh){id, object_size(object), freshness});
        trim_fresh();
    }
    return id;
}

void ids_age(void) {
    VECTOR_EACH (fresh, &ids.fresh) {
        fresh->ages_left--;
    }
    trim_fresh();
}

void ids_release(JdwpId id, int32_t times) {
    if (ids_is_class(id)) {
        ids_pin(id, false);
        return;
    }
    index_by_address();
    Identity *identity = find_identity(id);
    if (identity && (identity->times_sent -= times) <= 0) {
        table_remove(&ids.by_address, (uintptr_t)*identity->object);
        free_identity(table_remove(&ids.by_id, id));
    }
}

void ids_release_all(void) {
    TABLE_EACH (entry, &ids.by_id) {
        free_identity(entry->value);
    }
    TABLE_EACH (entry, &ids.class_pins) {
        heap_delete_root(entry->value);
    }
    table_free(&ids.by_id);
    table_free(&ids.by_address);
    table_free(&ids.class_pins);
    table_free(&ids.classes);
}

void ids_forget_class(const Class *class) {
    JdwpId id = class_id(class->ordinal, class->dimensions);
    if (table_get(&ids.classes, id) == class) {
        table_remove(&ids.classes, id);
    }
}
