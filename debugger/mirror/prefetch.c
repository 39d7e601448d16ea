/* Fills the caches of object.c for many objects at once, in a few round trips rather than a few for
   each object. What the VM refuses is left for the ordinary request to report. */
#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/object.h"

enum { LONGEST_STRING_PREFETCHED = 256 };

typedef struct Subject {
    ObjectHandle object;
    ObjectHandle array; /* itself, or a String's bytes */
    uint32_t length;
    bool is_wide;
    uint32_t ticket;
    bool is_asked;
} Subject;

/* `ask` begins a request and says so, or passes over the subject. */
typedef struct Round {
    bool (*ask)(Debuggee *debuggee, Subject *subject);
    void (*hear)(Debuggee *debuggee, Subject *subject, JdwpReader *reply);
} Round;

static bool ask_class(Debuggee *debuggee, Subject *subject) {
    if (table_get(&debuggee->object_classes, subject->object)) {
        return false;
    }
    jdwp_put_id(request_begin(debuggee, JDWP_ObjectReference_ReferenceType), subject->object);
    return true;
}

static void hear_class(Debuggee *debuggee, Subject *subject, JdwpReader *reply) {
    object_note_class(debuggee, subject->object, read_class(debuggee, reply));
}

static bool ask_string_fields(Debuggee *debuggee, Subject *subject) {
    ClassMirror *class = table_get(&debuggee->object_classes, subject->object);
    subject->array = class && class->kind == CLASS_KIND_ARRAY ? subject->object : 0;
    if (!class || !same_text(class->descriptor, "Ljava/lang/String;") ||
        table_get(&debuggee->strings, subject->object)) {
        return false;
    }
    const FieldMirror *value = class_find_field(class, "value");
    const FieldMirror *coder = class_find_field(class, "coder");
    if (value && coder) {
        Buffer *body = request_begin(debuggee, JDWP_ObjectReference_GetValues);
        jdwp_put_id(body, subject->object);
        jdwp_put_int(body, 2);
        jdwp_put_id(body, value->id);
        jdwp_put_id(body, coder->id);
    }
    return value && coder;
}

static void hear_string_fields(UNUSED Debuggee *debuggee, Subject *subject, JdwpReader *reply) {
    jdwp_read_count(reply);
    subject->array = read_datum(reply).object;
    subject->is_wide = read_datum(reply).integer != 0;
}

static bool ask_length(Debuggee *debuggee, Subject *subject) {
    if (subject->array) {
        jdwp_put_id(request_begin(debuggee, JDWP_ArrayReference_Length), subject->array);
    }
    return subject->array != 0;
}

static void hear_length(Debuggee *debuggee, Subject *subject, JdwpReader *reply) {
    subject->length = jdwp_read_int(reply) & INT32_MAX;
    array_note_length(debuggee, subject->array, subject->length);
}

static bool ask_text(Debuggee *debuggee, Subject *subject) {
    if (subject->array == subject->object || subject->length == 0 ||
        subject->length > LONGEST_STRING_PREFETCHED) {
        return false;
    }
    Buffer *body = request_begin(debuggee, JDWP_ArrayReference_GetValues);
    jdwp_put_id(body, subject->array);
    jdwp_put_int(body, 0);
    jdwp_put_int(body, (int32_t)subject->length);
    return true;
}

static void hear_text(Debuggee *debuggee, Subject *subject, JdwpReader *reply) {
    JdwpTag tag = jdwp_read_byte(reply);
    if (jdwp_read_count(reply) == subject->length) {
        size_t count = subject->length >> subject->is_wide;
        string_note_text(debuggee, subject->object,
                         string_units(reply, tag, subject->is_wide, count), count);
    }
}

void objects_prefetch(Debuggee *debuggee, const ObjectHandle *objects, size_t count) {
    static const Round rounds[] = {{ask_class, hear_class},
                                   {ask_string_fields, hear_string_fields},
                                   {ask_length, hear_length},
                                   {ask_text, hear_text}};
    Subject *subjects = SCRATCH_ARRAY(Subject, count + 1);
    for (const Round *round = rounds; round < rounds + COUNT_OF(rounds); round++) {
        for (size_t i = 0; i < count; i++) {
            subjects[i].object = objects[i];
            subjects[i].is_asked = round->ask(debuggee, &subjects[i]);
            subjects[i].ticket = subjects[i].is_asked ? request_post(debuggee) : 0;
        }
        for (Subject *subject = subjects; subject < subjects + count; subject++) {
            JdwpPacket reply =
                subject->is_asked ? request_await(debuggee, subject->ticket) : (JdwpPacket){0};
            if (subject->is_asked && !reply.error) {
                round->hear(debuggee, subject, &reply.body);
            }
        }
    }
}
