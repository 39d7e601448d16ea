#include "debugger/mirror/object.h"

#include <string.h>

#include "debugger/mirror/debuggee.h"
#include "protocol/support/unicode.h"

enum { LONGEST_STRING_KEPT = 4096, MOST_BYTES_KEPT = 16 << 20 };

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

Datum *object_read_all(Debuggee *debuggee, ObjectHandle object, FieldList fields) {
    Buffer *body = request_begin(debuggee, JDWP_ObjectReference_GetValues);
    jdwp_put_id(body, object);
    jdwp_put_int(body, (int32_t)fields.count);
    VECTOR_EACH (field, &fields) {
        jdwp_put_id(body, (*field)->id);
    }
    JdwpReader reply = request_send(debuggee);
    jdwp_read_count(&reply);
    Datum *values = SCRATCH_ARRAY(Datum, fields.count);
    for (size_t i = 0; i < fields.count; i++) {
        values[i] = read_datum(&reply);
    }
    return values;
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

void array_note_length(Debuggee *debuggee, ObjectHandle array, uint32_t length) {
    table_put(&debuggee->lengths, array, (void *)((uintptr_t)length + 1));
}

uint32_t array_length(Debuggee *debuggee, ObjectHandle array) {
    uintptr_t noted = array ? (uintptr_t)table_get(&debuggee->lengths, array) : 0;
    if (noted) {
        return noted - 1;
    }
    JdwpReader reply = request_about(debuggee, JDWP_ArrayReference_Length, array);
    return jdwp_read_int(&reply) & INT32_MAX;
}

static Buffer *begin_region_request(Debuggee *debuggee, JdwpCommand command, ObjectHandle array,
                                    uint32_t first, uint32_t count) {
    Buffer *body = request_begin(debuggee, command);
    jdwp_put_id(body, array);
    jdwp_put_int(body, (int32_t)first);
    jdwp_put_int(body, (int32_t)count);
    return body;
}

/* The reply stands at the first element. */
static JdwpReader request_region(Debuggee *debuggee, ObjectHandle array, uint32_t first,
                                 uint32_t count, JdwpTag *tag) {
    begin_region_request(debuggee, JDWP_ArrayReference_GetValues, array, first, count);
    JdwpReader reply = request_send(debuggee);
    *tag = jdwp_read_byte(&reply);
    if (jdwp_read_count(&reply) != count) {
        fail("The VM sent another number of elements than was asked for.");
    }
    return reply;
}

Datum *array_read(Debuggee *debuggee, ObjectHandle array, uint32_t first, uint32_t count) {
    if (count == 0) {
        return SCRATCH_NEW(Datum);
    }
    JdwpTag tag;
    JdwpReader reply = request_region(debuggee, array, first, count, &tag);
    Datum *values = SCRATCH_ARRAY(Datum, count);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = jdwp_tag_is_object(tag) ? read_datum(&reply)
                                            : datum_from_wire(jdwp_read_untagged(&reply, tag));
    }
    return values;
}

void array_write(Debuggee *debuggee, ObjectHandle array, uint32_t first, const Datum *values,
                 uint32_t count) {
    if (count == 0) {
        return;
    }
    Buffer *body =
        begin_region_request(debuggee, JDWP_ArrayReference_SetValues, array, first, count);
    for (uint32_t i = 0; i < count; i++) {
        jdwp_put_untagged(body, datum_to_wire(values[i]));
    }
    debuggee_forget_stop(debuggee);
    request_send(debuggee);
}

ObjectHandle array_create(ClassMirror *array_class, uint32_t length) {
    Debuggee *debuggee = array_class->debuggee;
    Buffer *body = request_begin(debuggee, JDWP_ArrayType_NewInstance);
    jdwp_put_id(body, array_class->id);
    jdwp_put_int(body, (int32_t)length);
    JdwpReader reply = request_send(debuggee);
    ObjectHandle array = jdwp_read_value(&reply).bits;
    object_keep(debuggee, array);
    return array;
}

JavaText string_units(JdwpReader *region, JdwpTag tag, bool is_wide, size_t count) {
    uint16_t *units = SCRATCH_ARRAY(uint16_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        units[i] =
            tag == JDWP_TAG_CHAR ? jdwp_read_untagged(region, tag).bits : jdwp_read_byte(region);
        units[i] |= is_wide ? jdwp_read_byte(region) << 8 : 0;
    }
    return (JavaText){units, count};
}

/* Reads the String's own array, since StringReference.Value can only give all of a huge one. */
static JavaText fetch_string(Debuggee *debuggee, ObjectHandle string, size_t limit,
                             size_t *length) {
    ClassMirror *class = object_class(debuggee, string);
    FieldMirror *fields[] = {field_named(class, "value"), class_find_field(class, "coder")};
    Datum *parts =
        object_read_all(debuggee, string, (FieldList){.items = fields, .count = fields[1] ? 2 : 1});
    ObjectHandle array = parts[0].object;
    uint32_t width = fields[1] && parts[1].integer ? 2 : 1; /* elements for each unit */
    size_t whole = array ? array_length(debuggee, array) / width : 0;
    size_t count = SMALLER(whole, limit);
    *length = whole;
    JdwpTag tag = JDWP_TAG_BYTE;
    JdwpReader region =
        count ? request_region(debuggee, array, 0, count * width, &tag) : (JdwpReader){0};
    return string_units(&region, tag, width == 2, count);
}

typedef struct CachedString {
    JavaText start;
    size_t length;
} CachedString;

void string_note_text(Debuggee *debuggee, ObjectHandle string, JavaText start, size_t length) {
    Arena *arena = &debuggee->stop_arena;
    if (start.count <= LONGEST_STRING_KEPT && arena->reserved < MOST_BYTES_KEPT) {
        start.units = arena_copy(arena, start.units, start.count * sizeof(uint16_t));
        table_put(&debuggee->strings, string,
                  arena_copy(arena, &(CachedString){start, length}, sizeof(CachedString)));
    }
}

JavaText string_read(Debuggee *debuggee, ObjectHandle string, size_t limit, size_t *length) {
    CachedString *cached = string ? table_get(&debuggee->strings, string) : NULL;
    CachedString read;
    if (cached && cached->start.count >= SMALLER(limit, cached->length)) {
        read = (CachedString){{.count = SMALLER(limit, cached->length)}, cached->length};
        read.start.units =
            arena_copy(scratch(), cached->start.units, read.start.count * sizeof(uint16_t));
    } else {
        read.start = fetch_string(debuggee, string, limit, &read.length);
        string_note_text(debuggee, string, read.start, read.length);
    }
    if (length) {
        *length = read.length;
    }
    return read.start;
}

ObjectHandle string_create(Debuggee *debuggee, JavaText text) {
    Buffer *bytes = scratch_buffer();
    utf8_encode(bytes, text.units, text.count, UTF8_MODIFIED);
    jdwp_put_string(request_begin(debuggee, JDWP_VirtualMachine_CreateString), buffer_text(bytes));
    JdwpReader reply = request_send(debuggee);
    ObjectHandle string = jdwp_read_id(&reply);
    object_keep(debuggee, string);
    return string;
}
