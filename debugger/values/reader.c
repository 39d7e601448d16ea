#include "debugger/values/reader.h"

#include "debugger/mirror/method.h"
#include "debugger/support/interrupt.h"

/* Ctrl-C is heeded only after so many reads, since it is still pending while its stop is shown. */
enum { WINDOW_LENGTH = 128, READS_OF_A_LONG_WALK = 10000 };

HostValue value_from_datum(Datum datum) {
    HostValue value = host_value(datum.type, datum.object);
    if (datum.type == TYPE_FLOAT) {
        value.bits = 0;
        value.as_float = datum.single;
    }
    return value;
}

Datum datum_from_value(HostValue value) {
    return (Datum){.type = value.type, .object = value.bits};
}

HostValue value_from_result(const Result *result) {
    if (!result->is_text) {
        return value_from_datum(result->value);
    }
    HostText *text = SCRATCH_NEW(HostText);
    *text = (HostText){result->text.units, (uint32_t)result->text.count, true};
    return (HostValue){.type = TYPE_REFERENCE, .is_text = true, .text = text};
}

JavaText java_text(const HostText *text) {
    uint16_t *units = SCRATCH_ARRAY(uint16_t, text->length);
    for (size_t i = 0; i < text->length; i++) {
        units[i] = text_unit(text, i);
    }
    return (JavaText){units, text->length};
}

Result result_from_value(HostValue value, const char *declared) {
    declared = *declared ? declared : NULL;
    return value.is_text ? (Result){datum_object(0), declared, true, java_text(value.text)}
                         : (Result){datum_from_value(value), .declared = declared};
}

static Debuggee *debuggee_of(const Evaluation *evaluation) {
    const Reader *reader = evaluation->context;
    if (!reader->debuggee) {
        fail("That needs a running program.");
    }
    return reader->debuggee;
}

static const char *descriptor_of(UNUSED Evaluation *evaluation, HostClass *class) {
    return mirror_class(class)->descriptor;
}

static bool supertype_at(UNUSED Evaluation *evaluation, HostClass *class, size_t index,
                         HostClass **super) {
    if (index == 0) {
        *super = host_class(class_super(mirror_class(class)));
        return true;
    }
    ClassList interfaces = class_interfaces(mirror_class(class));
    *super = index <= interfaces.count ? host_class(interfaces.items[index - 1]) : NULL;
    return *super;
}

#define MEMBER_OF(mirror)                                                                    \
    ((HostMember){mirror, host_class((mirror)->owner), (mirror)->name, (mirror)->descriptor, \
                  (uint16_t)(mirror)->modifiers})

static bool field_at(UNUSED Evaluation *evaluation, HostClass *class, size_t index,
                     HostMember *field) {
    FieldList fields = class_fields(mirror_class(class));
    if (index < fields.count) {
        *field = MEMBER_OF(fields.items[index]);
    }
    return index < fields.count;
}

static bool method_at(UNUSED Evaluation *evaluation, HostClass *class, size_t index,
                      HostMember *method) {
    MethodList methods = class_methods(mirror_class(class));
    if (index < methods.count) {
        *method = MEMBER_OF(methods.items[index]);
    }
    return index < methods.count;
}

static HostClass *find_class(Evaluation *evaluation, HostClass *from, const char *descriptor) {
    Debuggee *debuggee = ((Reader *)evaluation->context)->debuggee;
    return debuggee ? host_class(class_find(debuggee, descriptor, mirror_class(from))) : NULL;
}

static HostClass *class_of(Evaluation *evaluation, HostObject object) {
    return host_class(object_class(debuggee_of(evaluation), object));
}

static struct ArrayWindow *window_on(Reader *reader, ObjectHandle array) {
    if (reader->window.array != array) {
        reader->window =
            (struct ArrayWindow){array, .length = array_length(reader->debuggee, array)};
    }
    return &reader->window;
}

static void prefetch_nodes(Debuggee *debuggee, const Datum *elements, size_t count) {
    ObjectList nodes = {0};
    for (size_t i = 0; i < count && elements[i].type == TYPE_REFERENCE; i++) {
        SCRATCH_PUSH(&nodes, elements[i].object);
    }
    objects_prefetch(debuggee, nodes, 1);
}

static Datum read_element(Reader *reader, ObjectHandle array, uint32_t index) {
    struct ArrayWindow *window = window_on(reader, array);
    uint32_t first = index - index % WINDOW_LENGTH;
    if (!window->elements || window->first != first) {
        uint32_t count = SMALLER(window->length - first, WINDOW_LENGTH);
        window->elements = array_read(reader->debuggee, array, first, count);
        window->first = first;
        if (reader->reads_ahead) {
            prefetch_nodes(reader->debuggee, window->elements, count);
        }
    }
    return window->elements[index - first];
}

static Datum read_datum(Evaluation *evaluation, const Place *place) {
    Debuggee *debuggee = debuggee_of(evaluation);
    Reader *reader = evaluation->context;
    if (++reader->reads > READS_OF_A_LONG_WALK) {
        interrupt_check();
    }
    switch (place->kind) {
    case PLACE_FIELD:
        if (reader->reads_ahead) {
            object_fields_ahead(debuggee, place->object);
        }
        return object_read(debuggee, place->object, place->field->handle);
    case PLACE_STATIC:
        return static_read(place->field->handle);
    case PLACE_ELEMENT:
        return read_element(reader, place->object, (uint32_t)place->index);
    case PLACE_LENGTH:
        return datum_integer(TYPE_INT, window_on(reader, place->object)->length);
    case PLACE_OBJECT:
        if (place->index) {
            object_class(debuggee, place->index);
        }
        return datum_object(place->index);
    case PLACE_CLASS_OBJECT:
        return datum_object(class_object(mirror_class(place->class)));
    case PLACE_SPACE:
        return datum_integer(TYPE_INT, object_place(debuggee, place->object).space);
    case PLACE_AGE:
        return datum_integer(TYPE_INT, object_place(debuggee, place->object).age);
    default:
        fail("That needs a stopped thread.");
    }
}

static bool read_place(Evaluation *evaluation, const Place *place, HostValue *value) {
    *value = value_from_datum(read_datum(evaluation, place));
    return true;
}

static bool read_text(Evaluation *evaluation, HostObject string, HostText *text) {
    JavaText content = string_read(debuggee_of(evaluation), string, SIZE_MAX, NULL);
    *text = (HostText){content.units, (uint32_t)content.count, true};
    return true;
}

static uint32_t read_text_length(Evaluation *evaluation, HostObject string) {
    size_t length;
    string_read(debuggee_of(evaluation), string, 0, &length);
    return length;
}

const ExpressionHost reader_host = {
    .descriptor = descriptor_of,
    .supertype = supertype_at,
    .field = field_at,
    .method = method_at,
    .find_class = find_class,
    .class_of = class_of,
    .read = read_place,
    .text = read_text,
    .text_length = read_text_length,
};

static void end_evaluation(void *evaluation) {
    arena_release(&((Evaluation *)evaluation)->arena);
    free(evaluation);
}

Evaluation *evaluation_begin(const ExpressionHost *host, void *context, ClassMirror *frame_class) {
    Evaluation *evaluation = scratch_own(allocate_zeroed(sizeof *evaluation), end_evaluation);
    *evaluation = (Evaluation){host, context, .frame_class = host_class(frame_class)};
    return evaluation;
}

void evaluation_check(const Evaluation *evaluation, const char *source) {
    if (evaluation->error) {
        bool is_placed = source && evaluation->error_position;
        fail_at(is_placed ? source + evaluation->error_position - 1 : NULL, "%s",
                evaluation->error);
    }
}
