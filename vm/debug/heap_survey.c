#include "vm/debug/heap_survey.h"

JdwpSpace survey_space(Space space) {
    return space == SPACE_OLD    ? JDWP_SPACE_OLD
           : space == SPACE_EDEN ? JDWP_SPACE_EDEN
                                 : JDWP_SPACE_SURVIVOR;
}

bool survey_advance(Survey *survey, size_t bytes) {
    survey->done = SMALLER(survey->done + bytes, survey->total);
    TargetCall *call = survey->call;
    return !call->progress || call->progress(call, survey->done, survey->total);
}

static bool report_marking(void *context, size_t marked_bytes) {
    Survey *survey = context;
    return survey_advance(survey, marked_bytes - SMALLER(marked_bytes, survey->done));
}

JdwpError survey_begin(Survey *survey, TargetCall *call, TargetHeapFilter filter) {
    size_t used = heap_used_bytes();
    *survey = (Survey){.call = call, .spaces = filter.spaces, .total = used};
    walk_cover_buffers(true);
    if (!filter.live_only) {
        return JDWP_OK;
    }
    survey->total += used;
    Strength weakest = filter.counts_weak ? STRENGTH_PHANTOM : STRENGTH_SOFT;
    survey->marks = mark_for_query(weakest, report_marking, survey);
    survey->done = used;
    return survey->marks ? JDWP_OK : JDWP_ERROR_CANCELLED;
}

void survey_end(Survey *survey) {
    if (survey->marks) {
        marks_free(survey->marks);
    }
    walk_cover_buffers(false);
    *survey = (Survey){0};
}
