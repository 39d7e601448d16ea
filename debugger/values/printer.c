#include "debugger/values/printer.h"

#include <inttypes.h>

#include "debugger/values/formats.h"
#include "debugger/values/scalar.h"
#include "protocol/expression/access.h"
#include "protocol/expression/text.h"
#include "protocol/jdwp/jdwp.h"
#include "protocol/support/escape.h"

enum { BRIEF_LIMIT = 40 };

static void append_escaped(const Printer *printer, const char *text) {
    escape_text(printer->out, text, strlen(text), "");
}

static void append_string(Printer *printer, ObjectHandle string) {
    size_t length;
    JavaText text = string_read(printer->reader.debuggee, string, printer->style.limit, &length);
    text_show_string(printer->out, text.units, text.count, length);
}

static void append_range_as_string(Printer *printer, ArrayRange range) {
    size_t count = SMALLER(range.count, printer->style.limit);
    JavaText text = array_read_text(printer->reader.debuggee, range.array, range.first, count);
    buffer_append_byte(printer->out, ' ');
    text_show_string(printer->out, text.units, count, range.count);
}

/* Goes a level down, unless the object is too deep or is being shown already, further out. */
static bool descend(Printer *printer, ObjectHandle object) {
    bool descends =
        printer->depth < DEEPEST_VALUE && printer->open_count < (int)COUNT_OF(printer->open);
    for (int i = 0; descends && i < printer->open_count; i++) {
        descends = printer->open[i] != object;
    }
    if (descends) {
        printer->open[printer->open_count++] = object;
        printer->depth++;
    }
    return descends;
}

static void ascend(Printer *printer) {
    printer->open_count--;
    printer->depth--;
}

static bool open_braces(Printer *printer, ObjectHandle object) {
    bool opens = !printer->style.brief && descend(printer, object);
    buffer_append_text(printer->out, opens ? " {" : "");
    return opens;
}

static void close_braces(Printer *printer) {
    ascend(printer);
    buffer_append_byte(printer->out, '}');
}

static void append_path(Printer *printer, ObjectHandle object, const char *path) {
    Debuggee *debuggee = printer->reader.debuggee;
    Datum value = datum_object(object);
    WordList names = split_at(path, '.');
    VECTOR_EACH (name, &names) {
        if (value.type == TYPE_REFERENCE && !value.object) {
            break;
        }
        FieldMirror *field = value.type == TYPE_REFERENCE
                                 ? class_find_field(object_class(debuggee, value.object), *name)
                                 : NULL;
        if (!field) {
            append_escaped(printer, scratch_format("<no field %s>", *name));
            return;
        }
        value = field->modifiers & ACC_STATIC ? static_read(field)
                                              : object_read(debuggee, value.object, field);
    }
    printer->is_bare = true;
    append_value(printer, value);
    printer->is_bare = false;
}

/* What a format shows is no list of children. */
static void append_formatted(Printer *printer, ObjectHandle object, const char *template) {
    if (printer->budget == 0 || !descend(printer, object)) {
        return;
    }
    printer->budget--;
    printer->json = NULL;
    buffer_append_byte(printer->out, ' ');
    while (*template) {
        FormatPiece piece = formats_take_piece(&template);
        if (piece.is_path) {
            append_path(printer, object, piece.text);
        } else {
            append_escaped(printer, piece.text);
        }
    }
    ascend(printer);
}

static void append_size(Printer *printer, const char *label, int64_t size) {
    buffer_format(printer->out, " (%s %" PRId64 ")", label, size);
}

static bool reads_as_string(const Printer *printer, ObjectHandle array) {
    char component = object_class(printer->reader.debuggee, array)->descriptor[1];
    char format = printer->style.format;
    return (component == 'C' && !format && !printer->style.brief) ||
           (format == 's' && (component == 'C' || component == 'B'));
}

static FieldChoice fields_wanted(const Printer *printer) {
    if (printer->style.format == 'r') {
        return FIELDS_RAW;
    }
    if (printer->style.brief || printer->depth >= DEEPEST_VALUE) {
        return FIELDS_NONE;
    }
    return printer->open_count == 0 ? FIELDS_TOP : FIELDS_NESTED;
}

/* What follows the class and the id. Returns whether it starts with a caption. */
static bool append_content(Printer *printer, Evaluation *evaluation, ObjectHandle object) {
    Content content = content_of(evaluation, object, fields_wanted(printer), printer->style.limit);
    const Collection *collection = &content.collection;
    buffer_append_text(printer->out, *content.caption ? " " : "");
    buffer_append_text(printer->out, content.caption);
    if (collection->shape) {
        append_size(printer, collection->is_larger ? "size over" : "size",
                    collection->size - collection->is_larger);
    } else if (content.range.array == object) {
        append_size(printer, "length", content.range.count);
    }
    if (content.range.array && reads_as_string(printer, content.range.array)) {
        append_range_as_string(printer, content.range);
        return *content.caption;
    }
    bool has_any = collection->size || content.range.count || content.parts.count;
    if (!has_any || !open_braces(printer, object)) {
        return *content.caption;
    }
    if (collection->size) {
        append_collection(printer, evaluation, collection);
    } else if (content.range.count) {
        append_range(printer, content.range);
    } else {
        append_parts(printer, content.parts);
    }
    close_braces(printer);
    return *content.caption;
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
    bool is_cooked = printer->style.format != 'r' && class->kind != CLASS_KIND_ARRAY;
    bool is_plain =
        same_text(class->descriptor, STRING_DESCRIPTOR) || unboxed_type(class->descriptor);
    const char *template = is_cooked && !is_plain ? formats_find(class) : NULL;
    bool is_bare = printer->is_bare;
    printer->is_bare = false;
    size_t unwanted = 0; /* of the class and the id, and the blank after them */
    if (template) {
        append_formatted(printer, object, template);
        unwanted = is_bare && out->length > *kept ? *kept + 1 - start : 0;
    } else if (is_cooked && append_literal(printer, evaluation, class, host_reference(object))) {
        unwanted = *kept - start;
    } else if (append_content(printer, evaluation, object) && is_bare) {
        unwanted = *kept + 1 - start;
    }
    if (unwanted) {
        memmove(out->bytes + start, out->bytes + start + unwanted, out->length - start - unwanted);
        buffer_truncate(out, out->length - unwanted);
        *kept = out->length;
    }
    evaluation_check(evaluation, NULL);
}

static void append_reference(Printer *printer, ObjectHandle object) {
    size_t start = printer->out->length;
    int depth = printer->depth;
    int open_count = printer->open_count;
    cJSON *json = printer->json;
    volatile size_t kept = start;
    bool is_read = TRY(append_object(printer, object, &kept));
    printer->json = json;
    if (is_read) {
        return;
    }
    printer->depth = depth;
    printer->open_count = open_count;
    cJSON_DeleteItemFromObjectCaseSensitive(json, "children");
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

const char *printer_run(Debuggee *debuggee, const Result *result, ValueStyle style, cJSON *json) {
    style.limit = style.limit ? style.limit : style.brief ? BRIEF_LIMIT : DEFAULT_LIMIT;
    size_t budget = style.limit < SIZE_MAX / 2 ? 2 * style.limit : SIZE_MAX;
    Printer printer = {
        scratch_buffer(), {.debuggee = debuggee}, style, .budget = budget, .json = json};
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

const char *result_text(Debuggee *debuggee, const Result *result, ValueStyle style) {
    return printer_run(debuggee, result, style, NULL);
}

const char *value_text(Debuggee *debuggee, Datum value, ValueStyle style) {
    return result_text(debuggee, &(Result){.value = value}, style);
}
