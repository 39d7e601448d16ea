/* Arrays, and the strings that are made of them. */
#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/object.h"
#include "protocol/support/string_layout.h"
#include "protocol/support/unicode.h"

/* A string of up to so many bytes is always fetched whole, by a request that can be made ahead. */
enum { SHORT_STRING = 256 };

uint32_t array_length(Debuggee *debuggee, ObjectHandle array) {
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

/* Where a String or a StringBuilder has its text. */
typedef struct Storage {
    ObjectHandle array;
    StringCoder coder; /* LATIN1 also for an array of chars */
    uint32_t first;
    uint32_t length; /* from `first` on */
} Storage;

static Storage storage_of(Debuggee *debuggee, ObjectHandle string) {
    ClassMirror *class = object_class(debuggee, string);
    FieldMirror *fields[] = {class_find_field(class, STRING_BYTES_FIELD),
                             class_find_field(class, STRING_CODER_FIELD)};
    if (!fields[0]) {
        fail("%s has no field \"%s\".", class->name, STRING_BYTES_FIELD);
    }
    Datum *parts =
        object_read_all(debuggee, string, (FieldList){.items = fields, .count = fields[1] ? 2 : 1});
    ObjectHandle array = parts[0].object;
    return (Storage){array, string_coder_from(fields[1] ? parts[1].integer : 0), 0,
                     array ? array_length(debuggee, array) : 0};
}

void string_ahead(Debuggee *debuggee, ObjectHandle string) {
    Storage storage = storage_of(debuggee, string);
    if (storage.length > 0 && storage.length <= SHORT_STRING) {
        begin_region_request(debuggee, JDWP_ArrayReference_GetValues, storage.array, 0,
                             storage.length);
        request_ahead(debuggee);
    }
}

static JavaText read_units(Debuggee *debuggee, Storage storage, size_t count) {
    if (count > MOST_VALUES_READ) {
        fail("The text has %zu characters, and vdb reads no more than %d.", count,
             MOST_VALUES_READ);
    }
    if (count == 0) {
        return (JavaText){SCRATCH_NEW(uint16_t), 0};
    }
    uint32_t elements = storage.length <= SHORT_STRING ? storage.length : count << storage.coder;
    JdwpTag tag;
    JdwpReader region = request_region(debuggee, storage.array, storage.first, elements, &tag);
    bool is_paired = storage.coder == UTF16 || tag == JDWP_TAG_CHAR;
    if (jdwp_remaining(&region) < count << is_paired) {
        fail("The VM sent another number of elements than was asked for.");
    }
    uint16_t *units = SCRATCH_ARRAY(uint16_t, count);
    string_decode(region.next, is_paired ? UTF16 : LATIN1, 0, count, units);
    for (size_t i = 0; tag == JDWP_TAG_CHAR && i < count; i++) {
        units[i] = __builtin_bswap16(units[i]); /* the wire's chars are big-endian */
    }
    return (JavaText){units, count};
}

JavaText array_read_text(Debuggee *debuggee, ObjectHandle array, uint32_t first, size_t count) {
    return read_units(debuggee, (Storage){array, LATIN1, first, (uint32_t)count}, count);
}

/* Reads the String's own array, since StringReference.Value can only give all of a huge one. */
JavaText string_read(Debuggee *debuggee, ObjectHandle string, size_t limit, size_t *length) {
    Storage storage = storage_of(debuggee, string);
    size_t whole = string_units_in(storage.length, storage.coder);
    if (length) {
        *length = whole;
    }
    return read_units(debuggee, storage, SMALLER(whole, limit));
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
