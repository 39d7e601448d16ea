#include "debugger/values/printer.h"

#include <inttypes.h>

#include "debugger/mirror/names.h"
#include "debugger/values/scalar.h"
#include "protocol/expression/access.h"
#include "protocol/expression/text.h"
#include "protocol/jdwp/jdwp.h"
#include "protocol/support/escape.h"

enum {
    BRIEF_LIMIT = 40,
    SMALL_LIBRARY_OBJECT = 2, /* fields, as in an Optional, an AtomicInteger or a map's entry */
};

/* Classes whose instances are best known by one String field. */
static const struct {
    const char *descriptor;
    const char *field;
} captions[] = {
    {"Ljava/lang/Throwable;", "detailMessage"},
    {"Ljava/lang/Thread;", "name"},
    {"Ljava/io/File;", "path"},
    {"Ljava/util/regex/Pattern;", "pattern"},
    {"Ljava/lang/Module;", "name"},
};

static void append_name(const Printer *printer, const char *name) {
    escape_text(printer->out, name, strlen(name), "");
}

static void append_string(Printer *printer, ObjectHandle string) {
    size_t length;
    JavaText text = string_read(printer->reader.debuggee, string, printer->style.limit, &length);
    text_show_string(printer->out, text.units, text.count, length);
}

static void append_array_as_string(Printer *printer, ObjectHandle array, uint32_t length) {
    JavaText text = array_read_text(printer->reader.debuggee, array, length, printer->style.limit);
    buffer_append_byte(printer->out, ' ');
    text_show_string(printer->out, text.units, text.count, length);
}

static void append_builder(Printer *printer, ObjectHandle builder) {
    Debuggee *debuggee = printer->reader.debuggee;
    size_t length = (uint32_t)object_read_named(debuggee, builder, "count").integer;
    JavaText text = string_read(debuggee, builder, SMALLER(length, printer->style.limit), NULL);
    buffer_append_byte(printer->out, ' ');
    text_show_string(printer->out, text.units, text.count, length);
}

/* Within another value, and under a caption, the library's own fields are only noise. */
static FieldList fields_to_show(const Printer *printer, ClassMirror *class, bool has_caption) {
    FieldList all = class_instance_fields(class);
    if (printer->style.format == 'r' ||
        (!has_caption && (printer->depth == 0 || all.count <= SMALL_LIBRARY_OBJECT))) {
        return all;
    }
    FieldList own = {0};
    VECTOR_EACH (field, &all) {
        if (!(*field)->owner->is_library) {
            SCRATCH_PUSH(&own, *field);
        }
    }
    return own;
}

/* Opens the braces, unless the object is too deep or is being shown already, further out. */
static bool enter(Printer *printer, ObjectHandle object) {
    bool enters = !printer->style.brief && printer->depth < DEEPEST_VALUE;
    for (int i = 0; enters && i < printer->depth; i++) {
        enters = printer->path[i] != object;
    }
    if (enters) {
        printer->path[printer->depth++] = object;
        buffer_append_text(printer->out, " {");
    }
    return enters;
}

static void leave(Printer *printer) {
    printer->depth--;
    buffer_append_byte(printer->out, '}');
}

static bool append_caption(Printer *printer, Evaluation *evaluation, ClassMirror *class,
                           ObjectHandle object) {
    Debuggee *debuggee = printer->reader.debuggee;
    if (same_text(class->descriptor, CLASS_DESCRIPTOR)) {
        ClassMirror *reflected = NULL;
        if (TRY(reflected = class_reflected_by(debuggee, object)) && reflected) {
            append_name(printer, scratch_format(" (%s)", reflected->name));
        }
        return true;
    }
    if (lookup_ancestor(evaluation, host_class(class), "Ljava/lang/AbstractStringBuilder;")) {
        append_builder(printer, object);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(captions); i++) {
        HostClass *base = lookup_ancestor(evaluation, host_class(class), captions[i].descriptor);
        if (base) {
            HostValue text =
                access_field_in(evaluation, host_reference(object), base, captions[i].field);
            if (is_object(text)) {
                buffer_append_byte(printer->out, ' ');
                append_string(printer, text.object);
            }
            return true;
        }
    }
    return false;
}

/* What follows the class and the id. */
static void append_instance(Printer *printer, Evaluation *evaluation, ClassMirror *class,
                            ObjectHandle object) {
    bool raw = printer->style.format == 'r';
    int64_t most_counted = (int64_t)SMALLER(printer->style.limit, MOST_VALUES_READ);
    Collection collection =
        raw ? (Collection){0} : collection_glance(evaluation, host_reference(object), most_counted);
    if (collection.shape && !evaluation->error) {
        buffer_format(printer->out, " (size %s%" PRId64 ")", collection.is_larger ? "over " : "",
                      collection.size - collection.is_larger);
        if (collection.size && enter(printer, object)) {
            append_collection(printer, evaluation, &collection);
            leave(printer);
        }
        return;
    }
    bool has_caption = !raw && append_caption(printer, evaluation, class, object);
    FieldList fields =
        printer->style.brief ? (FieldList){0} : fields_to_show(printer, class, has_caption);
    if (fields.count && enter(printer, object)) {
        append_fields(printer, object, fields);
        leave(printer);
    }
}

static void append_array_content(Printer *printer, const ClassMirror *class, ObjectHandle array) {
    uint32_t length = array_length(printer->reader.debuggee, array);
    buffer_format(printer->out, " (length %u)", length);
    char component = class->descriptor[1];
    char format = printer->style.format;
    if ((component == 'C' && !format && !printer->style.brief) ||
        (format == 's' && (component == 'C' || component == 'B'))) {
        append_array_as_string(printer, array, length);
    } else if (length && enter(printer, array)) {
        append_array(printer, array, length);
        leave(printer);
    }
}

/* The objects that read as a literal does, with neither class nor id. */
static bool append_literal(Printer *printer, Evaluation *evaluation, ClassMirror *class,
                           HostValue object) {
    if (same_text(class->descriptor, STRING_DESCRIPTOR)) {
        append_string(printer, object.object);
    } else if (unboxed_type(class->descriptor)) {
        HostValue content = access_unbox(evaluation, object);
        if (content.type == TYPE_REFERENCE) {
            return false;
        }
        append_value(printer, datum_from_value(content));
    } else if (lookup_ancestor(evaluation, host_class(class), ENUM_DESCRIPTOR)) {
        HostValue name = access_enum_field(evaluation, object, "name");
        if (!is_object(name)) {
            return false;
        }
        JavaText text = string_read(printer->reader.debuggee, name.object, DEFAULT_LIMIT, NULL);
        escape_literal(printer->out, text.units, text.count, '"');
    } else {
        return scalar_append_big_number(printer->out, printer->reader.debuggee, object.object);
    }
    return true;
}

/* `kept` is how much of the line still holds if the object turns out to be unreadable. */
static void append_object(Printer *printer, ObjectHandle object, volatile size_t *kept) {
    Buffer *out = printer->out;
    size_t start = out->length;
    ClassMirror *class = object_class(printer->reader.debuggee, object);
    Evaluation *evaluation = evaluation_begin(&reader_host, &printer->reader, NULL);
    text_show_object(out, class->name, object);
    *kept = out->length;
    if (class->kind == CLASS_KIND_ARRAY) {
        append_array_content(printer, class, object);
    } else if (printer->style.format != 'r' &&
               append_literal(printer, evaluation, class, host_reference(object))) {
        size_t length = out->length - *kept;
        memmove(out->bytes + start, out->bytes + *kept, length);
        buffer_truncate(out, start + length);
        *kept = out->length;
    } else {
        append_instance(printer, evaluation, class, object);
    }
    evaluation_check(evaluation, NULL);
}

static void append_reference(Printer *printer, ObjectHandle object) {
    size_t start = printer->out->length;
    int depth = printer->depth;
    volatile size_t kept = start;
    if (TRY(append_object(printer, object, &kept))) {
        return;
    }
    printer->depth = depth;
    buffer_truncate(printer->out, kept);
    if (kept == start) {
        buffer_format(printer->out, "#%" PRIu64, object);
    }
    const Failure *failure = last_failure();
    const char *reason =
        failure->code == JDWP_ERROR_NOT_CAPTURED ? "left out of the dump" : failure->message;
    size_t length = strlen(reason);
    buffer_append_text(printer->out, " <");
    escape_text(printer->out, reason, length - (length && reason[length - 1] == '.'), "");
    buffer_append_byte(printer->out, '>');
}

void append_value(Printer *printer, Datum value) {
    if (value.type == TYPE_VOID) {
        buffer_append_text(printer->out, "void");
    } else if (value.type != TYPE_REFERENCE) {
        scalar_append_primitive(printer->out, value, printer->style.format);
    } else if (value.object) {
        append_reference(printer, value.object);
    } else {
        buffer_append_text(printer->out, "null");
    }
}

const char *result_text(Debuggee *debuggee, const Result *result, ValueStyle style) {
    style.limit = style.limit ? style.limit : style.brief ? BRIEF_LIMIT : DEFAULT_LIMIT;
    size_t budget = style.limit < SIZE_MAX / 2 ? 2 * style.limit : SIZE_MAX;
    Printer printer = {scratch_buffer(), {.debuggee = debuggee}, style, .budget = budget};
    ScratchScope scope = scratch_open();
    if (result->is_text) {
        JavaText text = result->text;
        text_show_string(printer.out, text.units, SMALLER(text.count, style.limit), text.count);
    } else {
        append_value(&printer, result->value);
    }
    scratch_close(scope);
    return buffer_text(printer.out);
}

const char *value_text(Debuggee *debuggee, Datum value, ValueStyle style) {
    return result_text(debuggee, &(Result){.value = value}, style);
}
