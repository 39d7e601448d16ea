#include "debugger/expression/excerpt.h"

#include "debugger/values/reader.h"

/* As many as a line shows of an array. */
enum { USUAL_LIMIT = 200 };

typedef struct Collector {
    Excerpt *excerpt;
    size_t limit;
} Collector;

static bool collect(void *context, const Selected *element) {
    Collector *collector = context;
    if (collector->excerpt->count++ < collector->limit) {
        SCRATCH_PUSH(&collector->excerpt->elements, *element);
    }
    return true;
}

Excerpt *excerpt_collect(Evaluation *evaluation, const Expression *selection, ValueStyle style) {
    Collector collector = {SCRATCH_NEW(Excerpt), style.limit ? style.limit : USUAL_LIMIT};
    /* A search reads a field or two of every element. */
    ((Reader *)evaluation->context)->reads_ahead = selection->operation == EXPR_SEARCH;
    selection_walk(evaluation, selection, collect, &collector);
    return collector.excerpt;
}

static const char *name_of(Debuggee *debuggee, const Selected *element) {
    return element->has_key
               ? value_text(debuggee, datum_from_value(element->key), (ValueStyle){.brief = true})
               : scratch_format("[%lld]", (long long)element->index);
}

void excerpt_describe(cJSON *into, Debuggee *debuggee, const Excerpt *excerpt, ValueStyle style) {
    Buffer *text = scratch_buffer();
    buffer_format(text, "(%zu element%s) {", excerpt->count, excerpt->count == 1 ? "" : "s");
    cJSON *children = cJSON_AddArrayToObject(into, "children");
    style.limit = 0;
    VECTOR_EACH (element, &excerpt->elements) {
        cJSON *child = cJSON_CreateObject();
        const char *name = name_of(debuggee, element);
        cJSON_AddItemToArray(children, child);
        cJSON_AddStringToObject(child, "name", name);
        value_describe(child, debuggee, datum_from_value(element->value), NULL, style);
        buffer_format(text, "%s%s %s %s", element == excerpt->elements.items ? "" : ", ", name,
                      element->has_key ? "->" : "=",
                      cJSON_GetStringValue(cJSON_GetObjectItem(child, "text")));
    }
    buffer_append_text(text, excerpt->count > excerpt->elements.count ? ", ...}" : "}");
    cJSON_AddNumberToObject(into, "count", (double)excerpt->count);
    if (excerpt->count > excerpt->elements.count) {
        cJSON_AddNumberToObject(into, "shown", (double)excerpt->elements.count);
    }
    cJSON_AddStringToObject(into, "text", buffer_text(text));
}
