#include "debugger/values/content.h"

#include "debugger/values/summary.h"

/* Fields, as in an Optional or an AtomicReference. */
enum { SMALL_LIBRARY_OBJECT = 2 };

static void add_fields(Debuggee *debuggee, ObjectHandle object, bool with_library, Parts *parts) {
    FieldList all = class_instance_fields(object_class(debuggee, object));
    FieldList chosen = {0};
    VECTOR_EACH (field, &all) {
        if (with_library || !(*field)->owner->is_library) {
            SCRATCH_PUSH(&chosen, *field);
        }
    }
    const Datum *values = chosen.count ? object_read_all(debuggee, object, chosen) : NULL;
    for (size_t i = 0; i < chosen.count; i++) {
        SCRATCH_PUSH(parts, (Part){chosen.items[i]->name, values[i], .field = chosen.items[i]});
    }
}

/* Whether the evaluation has gone well. Either way it can be used again. */
static bool is_understood(Evaluation *evaluation) {
    bool has_failed = evaluation->error;
    evaluation->error = NULL;
    return !has_failed;
}

static bool summarise(Evaluation *evaluation, ObjectHandle object, size_t limit, Content *content) {
    Content draft = {.caption = ""};
    Summary summary = {evaluation, ((Reader *)evaluation->context)->debuggee,
                       host_reference(object), .limit = limit, .content = &draft};
    Summariser *summariser = summariser_for(&summary);
    if (!summariser) {
        return false;
    }
    summary.text = scratch_buffer();
    summariser(&summary);
    if (!is_understood(evaluation)) {
        return false;
    }
    *content = draft;
    content->caption = buffer_text(summary.text);
    return true;
}

Content content_of(Evaluation *evaluation, ObjectHandle object, FieldChoice choice, size_t limit) {
    Debuggee *debuggee = ((Reader *)evaluation->context)->debuggee;
    ClassMirror *class = object_class(debuggee, object);
    Content content = {.caption = ""};
    if (class->kind == CLASS_KIND_ARRAY) {
        content.range = (ArrayRange){object, 0, array_length(debuggee, object)};
        return content;
    }
    if (choice == FIELDS_RAW) {
        add_fields(debuggee, object, true, &content.parts);
        return content;
    }
    Collection collection = collection_glance(evaluation, host_reference(object),
                                              (int64_t)SMALLER(limit, MOST_VALUES_READ));
    if (is_understood(evaluation) && collection.shape) {
        content.collection = collection;
        return content;
    }
    bool is_summarised = summarise(evaluation, object, limit, &content);
    Parts summarised = content.parts;
    content.parts = (Parts){0};
    if (choice == FIELDS_NONE) {
        return content;
    }
    bool is_small = class_instance_fields(class).count <= SMALL_LIBRARY_OBJECT;
    if (!content.hides_fields) {
        add_fields(debuggee, object, !is_summarised && (choice == FIELDS_TOP || is_small),
                   &content.parts);
    }
    VECTOR_EACH (part, &summarised) {
        SCRATCH_PUSH(&content.parts, *part);
    }
    return content;
}
