/* Following references mostly waits for memory. So all that an object refers to is fetched at once,
   before any of it is looked at. */
#include "vm/debug/ids.h"
#include "vm/dump/scan.h"

static Object *object_with_id(JdwpId id) {
    Object *object;
    INVARIANT(ids_object(id, &object) == JDWP_OK);
    return object;
}

void scan_ahead(JdwpId object) {
    Object *found;
    if (ids_object(object, &found) == JDWP_OK) {
        __builtin_prefetch(found);
    }
}

/* Returns the end of the values. */
static uint64_t *read_fields(const Object *object, const Class *class, uint64_t *values) {
    if (class->super) {
        values = read_fields(object, class->super, values);
    }
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field_is_static(field)) {
            continue;
        }
        *values++ =
            field->type == TYPE_REFERENCE
                ? ids_of_object(object_get(object, field->offset))
                : ids_typed_value(field->type, object_read(object, field->offset, field->type))
                      .bits;
    }
    return values;
}

void scan_fields(JdwpId instance, uint64_t *values) {
    const Object *object = object_with_id(instance);
    for (const Class *class = object_class(object); class; class = class->super) {
        for (unsigned i = 0; i < class->field_count; i++) {
            const Field *field = &class->fields[i];
            if (field->type == TYPE_REFERENCE && !field_is_static(field)) {
                __builtin_prefetch(object_get(object, field->offset));
            }
        }
    }
    read_fields(object, object_class(object), values);
}

const void *scan_elements(JdwpId array, int32_t first, int32_t count, JdwpId *references) {
    enum { LEAD = 16 };
    const Object *object = object_with_id(array);
    const Class *class = object_class(object);
    if (class->element_type != TYPE_REFERENCE) {
        return (const char *)object + array_offset(class, first);
    }
    for (int32_t i = -LEAD; i < count; i++) {
        if (i + LEAD < count) {
            __builtin_prefetch(array_get(object, first + i + LEAD));
        }
        if (i >= 0) {
            references[i] = ids_of_object(array_get(object, first + i));
        }
    }
    return references;
}
