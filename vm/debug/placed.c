#include "vm/debug/placed.h"

#include "vm/debug/condition.h"
#include "vm/debug/ids.h"
#include "vm/debug/threads.h"
#include "vm/heap/heap.h"

struct PlacedCondition {
    PlacedCondition *next;
    Method *method; /* NULL once it is unloaded */
    Body *body;
    int32_t bci;
    Expression *expression; /* NULL if the condition means nothing here */
};

/* A home frame that has ended by now is as good as none. */
void placed_prepare(const JdwpModifier *modifier, Filter *filter) {
    Object *thread;
    if (modifier->thread && ids_object(modifier->thread, &thread) == JDWP_OK &&
        ids_method(modifier->location.method, &filter->method) == JDWP_OK) {
        filter->object = heap_new_weak(thread);
        filter->depth = modifier->number;
    }
}

static const PlacedCondition *condition_at(const Filter *filter, const FrameCursor *frame) {
    const PlacedCondition *placed = frame->method ? filter->places : NULL;
    while (placed && (placed->method != frame->method || placed->body != frame->body ||
                      placed->bci != frame->bci)) {
        placed = placed->next;
    }
    return placed;
}

static JdwpError add(TargetCall *call, int32_t request, FrameCursor frame, JdwpBytes encoded) {
    Request *found = requests_find(request);
    Filter *filter = found ? request_filter(found, JDWP_MODIFIER_PLACED_CONDITIONS) : NULL;
    if (!filter) {
        return JDWP_ERROR_NOT_FOUND;
    }
    const PlacedCondition *present = condition_at(filter, &frame);
    if (present && (present->expression || !encoded.length)) {
        return JDWP_OK;
    }
    PlacedCondition *placed = ARENA_NEW(&found->arena, PlacedCondition);
    *placed = (PlacedCondition){filter->places, frame.method, frame.body, frame.bci, NULL};
    if (encoded.length) {
        JDWP_TRY(condition_prepare(call, found, encoded, &placed->expression));
    }
    filter->places = placed;
    return JDWP_OK;
}

JdwpError placed_add(TargetCall *call, int32_t request, JdwpId thread, uint32_t depth,
                     JdwpBytes encoded) {
    FrameCursor frame;
    JDWP_TRY(threads_find_frame(thread, depth, &frame));
    return add(call, request, frame, encoded);
}

JdwpError placed_add_at(TargetCall *call, int32_t request, JdwpLocation location,
                        JdwpBytes encoded) {
    FrameCursor frame = {.bci = (int32_t)location.offset};
    JDWP_TRY(ids_body(location.method, &frame.method, &frame.body));
    frame.body = frame.body ? frame.body : frame.method->body;
    return add(call, request, frame, encoded);
}

/* Moves out to the frame in which the condition was typed, if this thread still has it. */
static bool go_home(const Filter *filter, FrameCursor *frame) {
    if (!frame->method || !filter->object || *filter->object != frame->thread->object) {
        return false;
    }
    return frame_seek_height(frame, (uint32_t)filter->depth) && frame->method == filter->method;
}

bool placed_passes(const Filter *filter, const Occurrence *occurrence, Match *match) {
    Occurrence seen = *occurrence;
    bool is_home = go_home(filter, &seen.frame);
    const PlacedCondition *placed = is_home ? condition_at(filter, &seen.frame) : NULL;
    if (!is_home || (placed && !placed->expression)) {
        seen.frame = occurrence->frame;
        placed = condition_at(filter, &seen.frame);
    }
    if (!placed || !placed->expression || match->failure) {
        return true;
    }
    match->was_tested = true;
    return condition_holds(placed->expression, &seen, &match->failure);
}

void placed_forget_version(Filter *filter, const ConstantPool *version) {
    for (PlacedCondition *placed = filter->places; placed; placed = placed->next) {
        if (placed->method && placed->body && body_pool(placed->body) == version) {
            placed->method = NULL;
        }
    }
}

void placed_forget_class(Filter *filter, const Class *class) {
    for (PlacedCondition *placed = filter->places; placed; placed = placed->next) {
        if (placed->expression) {
            expression_forget_classes(placed->expression);
        }
        if (placed->method && placed->method->holder == class) {
            placed->method = NULL;
        }
    }
}
