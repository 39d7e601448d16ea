/* What the heap queries share: a stopped world, and a walk over all or the reachable objects that
   shows progress and can be cancelled. */
#pragma once

#include "include/target.h"
#include "vm/heap/mark.h"
#include "vm/heap/walk.h"
#include "vm/runtime/safepoint.h"

static inline Thread *world_stop(void) {
    safepoint_begin(current_thread);
    return current_thread;
}

static inline void world_resume(Thread **thread) {
    safepoint_end(*thread);
}

/* Until the end of the enclosing block. Objects can move before it takes effect. */
#define STOP_THE_WORLD() \
    UNUSED Thread *stopper_ __attribute__((cleanup(world_resume))) = world_stop()

/* Progress is counted in bytes of heap, and reported this often. */
enum { SURVEY_STRIDE = 4 * 1024 * 1024 };

typedef struct Survey {
    TargetCall *call;
    JdwpSpace spaces;
    Marks marks; /* NULL when unreachable objects count too */
    uint64_t done;
    uint64_t total;
} Survey;

/* Finds what is reachable, if the filter asks for that. */
JdwpError survey_begin(Survey *survey, TargetCall *call, TargetHeapFilter filter);
void survey_end(Survey *survey);
/* False when cancelled. */
bool survey_advance(Survey *survey, size_t bytes);

#define AUTO_SURVEY __attribute__((cleanup(survey_end)))

JdwpSpace survey_space(Space space);

typedef void SurveyVisitor(void *context, Object *object, size_t size);

/* Goes through about SURVEY_STRIDE bytes, and returns where to go on. */
ALWAYS_INLINE char *survey_stride(const uint64_t *marks, char *place, char *top,
                                  SurveyVisitor *visit, void *context) {
    for (char *end = SMALLER(place + SURVEY_STRIDE, top); place < end;) {
        Object *object = (Object *)place;
        if (marks && !marks_test(marks, reference_encode(object))) {
            place = marks_find(marks, true, place, top);
            continue;
        }
        size_t size = walk_step(object);
        if (LIKELY(!gap_size(object))) {
            visit(context, object, size);
        }
        place += size;
    }
    return place;
}

/* Oldest first, as far as addresses tell. */
ALWAYS_INLINE JdwpError survey_each(Survey *survey, SurveyVisitor *visit, void *context) {
    const Space order[] = {SPACE_OLD, heap.survivor, SPACE_EDEN};
    for (size_t index = 0; index < COUNT_OF(order); index++) {
        const Region *region = &heap.regions[order[index]];
        char *top = survey->spaces & survey_space(order[index]) ? region->top : region->base;
        for (char *place = region->base, *next; place < top; place = next) {
            next = survey_stride(survey->marks, place, top, visit, context);
            if (!survey_advance(survey, (size_t)(next - place))) {
                return JDWP_ERROR_CANCELLED;
            }
        }
    }
    return JDWP_OK;
}
