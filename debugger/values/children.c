#include "debugger/values/children.h"

#include <inttypes.h>

#include "debugger/values/content.h"
#include "protocol/expression/lookup.h"

/* Fewer nodes than this are not worth fetching in batches. */
enum { FEWEST_READ_AHEAD = 8 };

static Evaluation *begin_reading(Debuggee *debuggee) {
    Reader *reader = SCRATCH_NEW(Reader);
    reader->debuggee = debuggee;
    return evaluation_begin(&reader_host, reader, NULL);
}

static Content content_for_children(Evaluation *evaluation, Datum value, FieldChoice choice,
                                    size_t limit) {
    if (value.type != TYPE_REFERENCE || !value.object) {
        return (Content){0};
    }
    Debuggee *debuggee = ((Reader *)evaluation->context)->debuggee;
    ClassMirror *class = object_class(debuggee, value.object);
    bool is_literal = same_text(class->descriptor, STRING_DESCRIPTOR) ||
                      unboxed_type(class->descriptor) || starts_with(class->name, "java.math.Big");
    if (is_literal && choice != FIELDS_RAW) {
        return (Content){0};
    }
    if (choice == FIELDS_TOP && class_is_subtype(class, ENUM_DESCRIPTOR)) {
        choice = FIELDS_NESTED;
    }
    return content_of(evaluation, value.object, choice, limit);
}

ChildCounts value_count_children(Debuggee *debuggee, Datum value, bool raw, size_t most_counted) {
    Content content = content_for_children(begin_reading(debuggee), value,
                                           raw ? FIELDS_RAW : FIELDS_TOP, most_counted);
    const Collection *collection = &content.collection;
    return (ChildCounts){(int64_t)content.parts.count,
                         content.range.count + collection->size - collection->is_larger,
                         collection->is_larger};
}

ValueChildren value_named_children(Debuggee *debuggee, Datum value, bool raw) {
    Content content =
        content_for_children(begin_reading(debuggee), value, raw ? FIELDS_RAW : FIELDS_TOP, 0);
    ValueChildren children = {0};
    VECTOR_EACH (part, &content.parts) {
        SCRATCH_PUSH(&children, (ValueChild){part->name, part->value,
                                             part->field ? part->field->descriptor : NULL,
                                             .field = part->field});
    }
    return children;
}

typedef struct Page {
    ValueChildren children;
    size_t count;
    bool has_keys;
} Page;

static bool add_entry(void *context, HostValue key, HostValue value) {
    Page *page = context;
    ValueChild child = {.value = datum_from_value(page->has_keys ? value : key)};
    child.key = page->has_keys ? datum_from_value(key) : (Datum){0};
    SCRATCH_PUSH(&page->children, child);
    return page->children.count < page->count;
}

static void read_range(Debuggee *debuggee, ArrayRange range, uint32_t start, Page *page) {
    uint32_t count = (uint32_t)SMALLER(page->count, range.count - start);
    const char *declared = object_class(debuggee, range.array)->descriptor + 1;
    const Datum *elements = array_read(debuggee, range.array, range.first + start, count);
    for (uint32_t i = 0; i < count; i++) {
        SCRATCH_PUSH(&page->children, (ValueChild){.value = elements[i],
                                                   .declared = declared,
                                                   .array = range.array,
                                                   .index = range.first + start + i});
    }
}

static void prefetch(Debuggee *debuggee, const ValueChildren *children) {
    ObjectList objects = {0};
    VECTOR_EACH (child, children) {
        if (child->key.type == TYPE_REFERENCE) {
            SCRATCH_PUSH(&objects, child->key.object);
        }
        if (child->value.type == TYPE_REFERENCE) {
            SCRATCH_PUSH(&objects, child->value.object);
        }
    }
    objects_prefetch(debuggee, objects, 1);
}

ValueChildren value_indexed_children(Debuggee *debuggee, Datum value, bool raw, int64_t start,
                                     size_t count) {
    Evaluation *evaluation = begin_reading(debuggee);
    Page page = {.count = SMALLER(count, MOST_VALUES_READ)};
    Content content = content_for_children(evaluation, value, raw ? FIELDS_RAW : FIELDS_NONE,
                                           (size_t)start + page.count);
    if (start < 0 || count == 0) {
        return page.children;
    }
    if (content.collection.shape) {
        page.has_keys = content.collection.shape == SHAPE_MAP;
        ((Reader *)evaluation->context)->reads_ahead = page.has_keys && count >= FEWEST_READ_AHEAD;
        collection_walk(evaluation, &content.collection, start, add_entry, &page);
        evaluation_check(evaluation, NULL);
    } else if (start < content.range.count) {
        read_range(debuggee, content.range, (uint32_t)start, &page);
    }
    prefetch(debuggee, &page.children);
    VECTOR_EACH (child, &page.children) {
        ValueStyle key_style = {.brief = true};
        child->name = page.has_keys
                          ? scratch_format("[%s]", value_text(debuggee, child->key, key_style))
                          : scratch_format("[%" PRId64 "]", start + (child - page.children.items));
    }
    return page.children;
}
