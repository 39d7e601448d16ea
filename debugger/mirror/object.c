#include "debugger/mirror/object.h"

#include "debugger/mirror/debuggee.h"

ClassMirror *object_class(Debuggee *debuggee, ObjectHandle object) {
    if (!object) {
        fail("The VM gave null where there must be an object.");
    }
    ClassMirror *class = table_get(&debuggee->object_classes, object);
    if (!class) {
        JdwpReader reply = request_about(debuggee, JDWP_ObjectReference_ReferenceType, object);
        class = read_class(debuggee, &reply);
        table_put(&debuggee->object_classes, object, class);
    }
    return class;
}

void object_note_class(Debuggee *debuggee, ObjectHandle object, ClassMirror *class) {
    if (object) {
        table_put(&debuggee->object_classes, object, class);
    }
}

static void begin_fields_request(Debuggee *debuggee, ObjectHandle object, FieldList fields) {
    Buffer *body = request_begin(debuggee, JDWP_ObjectReference_GetValues);
    jdwp_put_id(body, object);
    jdwp_put_int(body, (int32_t)fields.count);
    VECTOR_EACH (field, &fields) {
        jdwp_put_id(body, (*field)->id);
    }
}

static Datum *send_fields_request(Debuggee *debuggee, size_t count) {
    JdwpReader reply = request_send(debuggee);
    jdwp_read_count(&reply);
    Datum *values = SCRATCH_ARRAY(Datum, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = read_datum(&reply);
    }
    return values;
}

void object_field_ahead(Debuggee *debuggee, ObjectHandle object, const FieldMirror *field) {
    FieldMirror *only = (FieldMirror *)field;
    begin_fields_request(debuggee, object, (FieldList){.items = &only, .count = 1});
    request_ahead(debuggee);
}

void object_fields_ahead(Debuggee *debuggee, ObjectHandle object) {
    begin_fields_request(debuggee, object, class_instance_fields(object_class(debuggee, object)));
    request_ahead(debuggee);
}

/* NULL unless object_fields_ahead has asked for all that are wanted. */
static Datum *fields_read_ahead(Debuggee *debuggee, ObjectHandle object, FieldList wanted) {
    ClassMirror *class = table_get(&debuggee->object_classes, object);
    if (!class || debuggee->answers.count == 0) {
        return NULL;
    }
    FieldList all = class_instance_fields(class);
    begin_fields_request(debuggee, object, all);
    if (!request_is_ahead(debuggee)) {
        return NULL;
    }
    const Datum *known = send_fields_request(debuggee, all.count);
    Datum *values = SCRATCH_ARRAY(Datum, wanted.count);
    size_t found = 0;
    for (size_t i = 0; i < all.count && found < wanted.count; i++) {
        if (all.items[i] == wanted.items[found]) {
            values[found++] = known[i];
        }
    }
    return found == wanted.count ? values : NULL;
}

Datum *object_read_all(Debuggee *debuggee, ObjectHandle object, FieldList fields) {
    Datum *values = fields_read_ahead(debuggee, object, fields);
    if (values) {
        return values;
    }
    begin_fields_request(debuggee, object, fields);
    return send_fields_request(debuggee, fields.count);
}

Datum object_read(Debuggee *debuggee, ObjectHandle object, const FieldMirror *field) {
    FieldMirror *only = (FieldMirror *)field;
    return *object_read_all(debuggee, object, (FieldList){.items = &only, .count = 1});
}

static FieldMirror *field_named(ClassMirror *class, const char *name) {
    FieldMirror *field = class_find_field(class, name);
    if (!field) {
        fail("%s has no field \"%s\".", class->name, name);
    }
    return field;
}

Datum object_read_named(Debuggee *debuggee, ObjectHandle object, const char *name) {
    return object_read(debuggee, object, field_named(object_class(debuggee, object), name));
}

void object_write(Debuggee *debuggee, ObjectHandle object, const FieldMirror *field, Datum value) {
    Buffer *body = request_begin(debuggee, JDWP_ObjectReference_SetValues);
    jdwp_put_id(body, object);
    jdwp_put_int(body, 1);
    jdwp_put_id(body, field->id);
    jdwp_put_untagged(body, datum_to_wire(value));
    debuggee_forget_stop(debuggee);
    request_send(debuggee);
}

ObjectPlace place_from_wire(unsigned space, unsigned age) {
    if (space == JDWP_SPACE_EDEN) {
        return (ObjectPlace){HEAP_SPACE_EDEN, "eden", age};
    }
    if (space == JDWP_SPACE_SURVIVOR) {
        return (ObjectPlace){HEAP_SPACE_SURVIVOR, "survivor", age};
    }
    return (ObjectPlace){HEAP_SPACE_OLD, "old", age};
}

ObjectPlace object_place(Debuggee *debuggee, ObjectHandle object) {
    debuggee_require_vitro(debuggee, "An object's generation");
    JdwpReader reply = request_about(debuggee, JDWP_VitroHeap_ObjectInfo, object);
    jdwp_read_id(&reply);
    unsigned space = jdwp_read_byte(&reply);
    return place_from_wire(space, jdwp_read_byte(&reply));
}

void object_keep(Debuggee *debuggee, ObjectHandle object) {
    if (object) {
        jdwp_put_id(request_begin(debuggee, JDWP_ObjectReference_DisableCollection), object);
        request_tell(debuggee);
        VECTOR_PUSH(&debuggee->kept, object);
    }
}

void object_keep_for_good(Debuggee *debuggee, ObjectHandle object) {
    for (size_t i = debuggee->kept.count; i-- > 0;) {
        if (debuggee->kept.items[i] == object) {
            VECTOR_SWAP_REMOVE(&debuggee->kept, i);
        }
    }
}
