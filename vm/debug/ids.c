#include "vm/debug/ids.h"

#include <string.h>

#include "protocol/support/sparse.h"
#include "vm/heap/heap.h"
#include "vm/heap/spaces.h"
#include "vm/library/known.h"
#include "vm/link/link.h"

/* Classes are numbered apart, so that objects' ids stay small and do not depend on class loading.
 */
#define FIRST_CLASS_ID ((JdwpId)1 << 40)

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

/* A class keeps its number for good, but a connection may use only those that it was given. */
typedef struct NumberedClass {
    Class *class; /* NULL once unloaded */
    bool is_given;
} NumberedClass;

static struct {
    JdwpId last_object;
    Table by_id;
    Table by_address; /* right for the collection `epoch` only */
    uint64_t epoch;
    bool is_transient;
    JdwpId last_lasting;
    VECTOR(Object *) transients;   /* by id, counting on from `last_object` */
    SparseArray transient_numbers; /* by address: the place in `transients`, counted from 1 */
    VECTOR(Fresh) fresh;           /* oldest first */
    VECTOR(NumberedClass) classes; /* by id, which Class.debug holds */
    Table class_pins;
    /* A member's id is its address, believed only while it is listed here. */
    Table methods;
    Table fields;
} ids;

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

JdwpId ids_of_class(Class *class) {
    if (!class) {
        return 0;
    }
    if (!class->debug) {
        class->debug = (void *)(uintptr_t)(FIRST_CLASS_ID + ids.classes.count);
        VECTOR_PUSH(&ids.classes, (NumberedClass){.class = class});
    }
    JdwpId id = (uintptr_t) class->debug;
    ids.classes.items[id - FIRST_CLASS_ID].is_given = true;
    return id;
}

static JdwpId transient_id(Object *object) {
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
}

JdwpId ids_of_object(Object *object) {
    if (!object || object_class(object)->shape == SHAPE_MIRROR) {
        return object ? ids_of_class(mirror_class(object)) : 0;
    }
    index_by_address();
    Identity *identity = table_get(&ids.by_address, (uintptr_t)object);
    if (!identity && ids.is_transient && ids.last_object == ids.last_lasting) {
        return transient_id(object);
    }
    if (!identity) {
        identity = allocate_zeroed(sizeof *identity);
        *identity = (Identity){.id = ++ids.last_object, .object = heap_new_weak(object)};
        table_put(&ids.by_id, identity->id, identity);
        table_put(&ids.by_address, (uintptr_t)object, identity);
    }
    identity->times_sent++;
    return identity->id;
}

bool ids_is_known(const Object *object) {
    index_by_address();
    return table_get(&ids.by_address, (uintptr_t)object) ||
           sparse_get(&ids.transient_numbers, (uintptr_t)object / SMALLEST_OBJECT);
}

static JdwpId list_member(Table *members, Class *holder, void *member) {
    ids_of_class(holder); /* so that unloading it looks for its members */
    table_put(members, (uintptr_t)member, member);
    return (uintptr_t)member;
}

JdwpId ids_of_method(Method *method) {
    return method ? list_member(&ids.methods, method->holder, method) : 0;
}

JdwpId ids_of_field(Field *field) {
    return field ? list_member(&ids.fields, field->holder, field) : 0;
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

static bool is_class_id(JdwpId id) {
    return id - FIRST_CLASS_ID < ids.classes.count;
}

JdwpError ids_object(JdwpId id, Object **out) {
    if (is_class_id(id)) {
        NumberedClass entry = ids.classes.items[id - FIRST_CLASS_ID];
        *out = entry.class && entry.is_given ? class_mirror(entry.class) : NULL;
    } else if (id - ids.last_object - 1 < ids.transients.count) {
        *out = ids.transients.items[id - ids.last_object - 1];
    } else {
        const Identity *identity = find_identity(id);
        *out = identity ? *identity->object : NULL;
    }
    return *out ? JDWP_OK : JDWP_ERROR_INVALID_OBJECT;
}

JdwpError ids_class(JdwpId id, Class **out) {
    Object *object;
    JDWP_TRY(ids_object(id, &object));
    if (!is_class_id(id)) {
        return JDWP_ERROR_INVALID_CLASS;
    }
    *out = mirror_class(object);
    return JDWP_OK;
}

JdwpError ids_method(JdwpId id, Method **out) {
    *out = id ? table_get(&ids.methods, id) : NULL;
    return *out ? JDWP_OK : JDWP_ERROR_INVALID_METHODID;
}

/* A method's id is its address, which leaves the top bits for the version of its class. */
enum { VERSION_SHIFT = 48 };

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
    *out = id ? table_get(&ids.fields, id) : NULL;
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
    if (!is_class_id(id)) {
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
    if (is_class_id(id)) {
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
    VECTOR_EACH (entry, &ids.classes) {
        entry->is_given = false;
    }
}

void ids_forget_class(Class *class) {
    if (!class->debug) {
        return;
    }
    ids.classes.items[(uintptr_t) class->debug - FIRST_CLASS_ID].class = NULL;
    for (unsigned i = 0; i < class->method_count; i++) {
        table_remove(&ids.methods, (uintptr_t) class->methods[i]);
    }
    for (unsigned i = 0; i < class->field_count; i++) {
        table_remove(&ids.fields, (uintptr_t) & class->fields[i]);
    }
}
