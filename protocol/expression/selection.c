#include "protocol/expression/selection.h"

#include <inttypes.h>

#include "protocol/expression/access.h"
#include "protocol/expression/call.h"
#include "protocol/expression/collection.h"
#include "protocol/expression/places.h"
#include "protocol/expression/statement.h"

#define NO_END INT64_MAX

/* Enough elements to share a round trip of the debugger's. */
enum { BATCH_SIZE = 64 };

/* The elements from `first` up to, but not including, `end`. */
typedef struct Range {
    int64_t first;
    int64_t end;
} Range;

/* One step of a selection, which hands the elements that pass it on to `visit`. */
typedef struct Stage {
    Evaluation *evaluation;
    const Expression *node;
    SelectionVisitor *visit;
    void *context;
    Range range;
    int64_t position; /* of the next element */
    bool has_keys;
} Stage;

bool is_selection(const Expression *node) {
    return node->operation == EXPR_SEARCH ||
           (node->operation == EXPR_SLICE && !same_text(node->declared, STRING_DESCRIPTOR));
}

static bool evaluate_range(Evaluation *evaluation, const Expression *slice, Range *range) {
    HostValue ends[2];
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if (!evaluate_child(evaluation, slice, i + 1, &ends[i]) ||
            !call_convert(evaluation, &ends[i], "I", NULL)) {
            return false;
        }
    }
    range->first = ends[0].integer;
    range->end = slice->number == SLICE_TO_END     ? NO_END
                 : slice->number == SLICE_BY_COUNT ? ends[0].integer + ends[1].integer
                                                   : ends[1].integer;
    return true;
}

/* Also settles an open end. */
static bool fits(Evaluation *evaluation, Range *range, int64_t size) {
    range->end = range->end == NO_END ? LARGER(size, range->first) : range->end;
    return (range->first >= 0 && range->first <= range->end && range->end <= size) ||
           evaluation_fail(evaluation,
                           "The range %" PRId64 ":%" PRId64 " is out of bounds for size %" PRId64
                           ".",
                           range->first, range->end, size);
}

static bool pass_entry(void *context, HostValue key, HostValue value) {
    Stage *stage = context;
    Selected element = {stage->position++, stage->has_keys, key, stage->has_keys ? value : key};
    return stage->visit(stage->context, &element) && stage->position < stage->range.end;
}

static bool walk_container(Stage *stage, HostValue container) {
    Evaluation *evaluation = stage->evaluation;
    if (is_null(container)) {
        return evaluation_fail(evaluation, "Cannot take elements, because the value is null.");
    }
    stage->position = stage->range.first;
    if (*access_type(evaluation, container).descriptor == '[') {
        fits(evaluation, &stage->range, access_length(evaluation, container));
        for (bool goes_on = stage->position < stage->range.end; goes_on && !evaluation->error;) {
            HostValue element = access_element(evaluation, container, stage->position);
            goes_on = !evaluation->error && pass_entry(stage, element, element);
        }
        return !evaluation->error;
    }
    Collection collection = collection_open(evaluation, container);
    if (collection.shape == SHAPE_NONE) {
        return evaluation_fail(evaluation, "The elements of %s cannot be read without its code.",
                               access_type_name(evaluation, container));
    }
    stage->has_keys = collection.shape == SHAPE_MAP;
    if (fits(evaluation, &stage->range, collection.size) && stage->position < stage->range.end) {
        collection_walk(evaluation, &collection, stage->position, pass_entry, stage);
    }
    return !evaluation->error;
}

static bool pass_in_range(void *context, const Selected *element) {
    Stage *stage = context;
    int64_t position = stage->position++;
    return position < stage->range.end &&
           (position < stage->range.first || stage->visit(stage->context, element));
}

static bool pass_if_matching(void *context, const Selected *element) {
    Stage *stage = context;
    const Expression *search = stage->node;
    if (element->has_key != (*search->name != 0)) {
        return evaluation_fail(stage->evaluation,
                               "A map is searched with (key, value) -> CONDITION, and anything "
                               "else with element -> CONDITION.");
    }
    binding_set(stage->evaluation, search->number, element->key);
    if (element->has_key) {
        binding_set(stage->evaluation, search->number + 1, element->value);
    }
    bool holds;
    return expression_test(stage->evaluation, search->children[1], &holds) &&
           (!holds || stage->visit(stage->context, element));
}

/* A search's elements wait here until there are enough to tell the host of them all at once. */
typedef struct Batch {
    Stage *search;
    Selected elements[BATCH_SIZE];
    size_t count;
} Batch;

static bool test_batch(Batch *batch) {
    Evaluation *evaluation = batch->search->evaluation;
    HostObject objects[2 * BATCH_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const Selected *element = &batch->elements[i];
        if (is_object(element->value)) {
            objects[count++] = element->value.object;
        }
        if (element->has_key && is_object(element->key)) {
            objects[count++] = element->key.object;
        }
    }
    evaluation->host->expect_reads(evaluation, objects, count);
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < batch->count; i++) {
        goes_on = pass_if_matching(batch->search, &batch->elements[i]);
    }
    batch->count = 0;
    return goes_on;
}

static bool add_to_batch(void *context, const Selected *element) {
    Batch *batch = context;
    batch->elements[batch->count++] = *element;
    return batch->count < BATCH_SIZE || test_batch(batch);
}

bool selection_walk(Evaluation *evaluation, const Expression *node, SelectionVisitor *visit,
                    void *context) {
    Stage stage = {evaluation, node, visit, context, .range = {0, NO_END}};
    Stage search = stage;
    bool is_nested = is_selection(node->children[0]);
    HostValue container = host_reference(0);
    if ((!is_nested && !evaluate_child(evaluation, node, 0, &container)) ||
        (node->operation == EXPR_SLICE && !evaluate_range(evaluation, node, &stage.range))) {
        return blame(evaluation, node);
    }
    Batch *batch = NULL;
    if (node->operation == EXPR_SEARCH && evaluation->host->expect_reads) {
        batch = ARENA_NEW(&evaluation->arena, Batch);
        batch->search = &search;
        stage.visit = add_to_batch;
        stage.context = batch;
    } else if (node->operation == EXPR_SEARCH) {
        stage.visit = pass_if_matching;
        stage.context = &search;
    }
    bool walked = is_nested ? selection_walk(evaluation, node->children[0], pass_in_range, &stage)
                            : walk_container(&stage, container);
    if (walked && batch) {
        test_batch(batch);
    }
    return !evaluation->error || blame(evaluation, node);
}

/* Counts elements, up to and including the one at `wanted`. */
typedef struct Tally {
    int64_t wanted;
    int64_t count;
    HostValue last;
} Tally;

static bool tally_element(void *context, const Selected *element) {
    Tally *tally = context;
    tally->last = element->value;
    return tally->count++ != tally->wanted;
}

bool selection_element(Evaluation *evaluation, const Expression *node, int64_t index,
                       HostValue *result) {
    Tally tally = {.wanted = index};
    if (!selection_walk(evaluation, node, tally_element, &tally)) {
        return false;
    }
    *result = tally.last;
    return (index >= 0 && index < tally.count) ||
           evaluation_fail(evaluation, "Index %" PRId64 " is out of bounds for size %" PRId64 ".",
                           index, tally.count);
}

static bool slice_string(Evaluation *evaluation, const Expression *node, HostValue *result) {
    HostValue string;
    Range range;
    if (!evaluate_child(evaluation, node, 0, &string) ||
        !evaluate_range(evaluation, node, &range)) {
        return false;
    }
    if (!access_is_string(evaluation, string)) {
        return evaluation_fail(evaluation, "Cannot take characters, because the value is %s.",
                               access_type_name(evaluation, string));
    }
    HostText whole = access_text(evaluation, string);
    if (evaluation->error || !fits(evaluation, &range, whole.length)) {
        return false;
    }
    uint32_t length = (uint32_t)(range.end - range.first);
    uint16_t *units = ARENA_ARRAY(&evaluation->arena, uint16_t, length);
    for (uint32_t i = 0; i < length; i++) {
        units[i] = text_unit(&whole, (size_t)range.first + i);
    }
    HostText *part = ARENA_NEW(&evaluation->arena, HostText);
    *part = (HostText){units, length, true};
    *result = (HostValue){.type = TYPE_REFERENCE, .is_text = true, .text = part};
    return true;
}

bool selection_evaluate(Evaluation *evaluation, const Expression *node, HostValue *result) {
    if (node->operation == EXPR_COUNT && is_selection(node->children[0])) {
        Tally tally = {.wanted = -1};
        bool walked = selection_walk(evaluation, node->children[0], tally_element, &tally);
        *result = host_value(TYPE_INT, (uint64_t)(int32_t)tally.count);
        return walked;
    }
    if (node->operation == EXPR_SLICE && !is_selection(node)) {
        return slice_string(evaluation, node, result);
    }
    return evaluation_fail(evaluation,
                           "A slice or a search can only be printed, counted or indexed.");
}
