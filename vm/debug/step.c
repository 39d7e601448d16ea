#include "vm/debug/step.h"

#include "protocol/bytecode/bytecode.h"
#include "vm/classfile/attributes.h"
#include "vm/debug/bodies.h"
#include "vm/debug/source_map.h"
#include "vm/threads/safepoint.h"

const Symbol *_Atomic step_stratum;

static const Filter *plan_of(const Step *step) {
    return request_filter(step->request, JDWP_MODIFIER_STEP);
}

/* A step does not see the calls that a debugger makes while it is pending. */
static bool is_active(const DebugThread *record) {
    const Step *step = &record->step;
    return step->request && !step->request->is_over && step->invoke_depth >= record->invoke_depth;
}

bool step_needs_calls(const DebugThread *record) {
    const Step *step = &record->step;
    return is_active(record) && !step->hidden_height &&
           (step->ends_anywhere || plan_of(step)->depth == JDWP_STEP_INTO);
}

/* The frame at `height` has ended or is native: the step completes at the next instruction of the
   Java frame that it returns to, or sooner if C code on the way calls other Java code. */
static void step_to_caller(Step *step, FrameCursor frame, uint32_t height) {
    step->frame_has_ended = true;
    step->record = NULL;
    step->height = 0;
    step->ends_anywhere = !frame.body || frame_called_from_vm(&frame);
    while (frame_next(&frame)) {
        height--;
        if (frame.body) {
            step->height = height;
            frame_mark(&frame, FRAME_STEPPING | FRAME_REPORT_EXIT);
            return;
        }
    }
}

void step_restart(DebugThread *record) {
    Step *step = &record->step;
    if (!step->request) {
        return;
    }
    *step = (Step){.request = step->request, .invoke_depth = record->invoke_depth};
    record->steps_started++;
    FrameCursor frame;
    if (!frame_first(&frame, record->thread)) {
        step->ends_anywhere =
            plan_of(step)->depth == JDWP_STEP_INTO && plan_of(step)->index == JDWP_STEP_MIN;
    } else if (!frame.body) {
        step_to_caller(step, frame, frame_height(&frame));
        step->ends_anywhere = false;
    } else {
        step->height = frame_height(&frame);
        /* A client has no lines for replaced code, so there every instruction is a line. */
        unsigned bci = (unsigned)LARGER(frame.bci, 0);
        step->line = body_has_changed(frame.body) ? -1 : body_debug_line_at(frame.body, bci);
        step->source_line = source_map_line(frame.body, bci, step_stratum);
        frame_mark(&frame, FRAME_REPORT_EXIT |
                               (plan_of(step)->depth == JDWP_STEP_OUT ? 0 : FRAME_STEPPING));
    }
    threads_update_observed(record);
}

/* Marks that are left behind are removed by the first hook that finds no use for them. */
static void set_request(DebugThread *record, Request *request) {
    thread_hold(current_thread, record->thread);
    record->step = (Step){.request = request};
    step_restart(record);
    threads_update_observed(record);
    thread_release(current_thread, record->thread);
}

void step_begin(DebugThread *record, Request *request) {
    if (record) {
        set_request(record, request);
    }
}

void step_end(DebugThread *record, const Request *request) {
    if (record && record->step.request == request) {
        set_request(record, NULL);
    }
}

/* A marked frame stays interpreted, so its record identifies it without counting the stack. */
static bool is_stepped_frame(Step *step, const FrameCursor *frame) {
    if (!(frame_marks(frame) & FRAME_REPORT_EXIT)) {
        return false;
    }
    if (step->record) {
        return step->record == frame->frame;
    }
    if (frame_height(frame) != step->height) {
        return false;
    }
    step->record = frame->tier == TIER_INTERPRETED ? frame->frame : NULL;
    return true;
}

bool step_is_resolution(const FrameCursor *frame) {
    FrameCursor caller = *frame;
    if (!frame_called_from_vm(frame) || !frame_next(&caller) || !caller.body) {
        return false;
    }
    return frame->method->name != SYMBOL("<clinit>") ||
           caller.body->code[LARGER(caller.bci, 0)] != OP_NEW;
}

void step_on_entry(DebugThread *record, const FrameCursor *frame) {
    Step *step = &record->step;
    if (!step_needs_calls(record) || step->ends_anywhere) {
        return;
    }
    if (step_is_resolution(frame)) {
        step->hidden_height = frame_height(frame);
        frame_mark(frame, FRAME_REPORT_EXIT);
        threads_update_observed(record);
        return;
    }
    step->ends_anywhere = plan_of(step)->index == JDWP_STEP_MIN ||
                          (filters_admit_class(step->request, frame->method->holder) &&
                           attribute_find(frame->body->attributes, "LineNumberTable").data);
}

void step_on_exit(DebugThread *record, const FrameCursor *frame) {
    Step *step = &record->step;
    if (!is_active(record)) {
        return;
    }
    if (step->hidden_height && frame_height(frame) == step->hidden_height) {
        step->hidden_height = 0;
    } else if (is_stepped_frame(step, frame)) {
        step_to_caller(step, *frame, step->height);
        step->enters_handler = record->thread->exception != NULL;
        step->returned_from = step->enters_handler ? NULL : frame->body;
        step->returned_at = frame->bci;
    }
    threads_update_observed(record);
}

static bool has_left_line(Step *step, const FrameCursor *frame) {
    int line = body_debug_line_at(frame->body, (unsigned)frame->bci);
    if (step->line < 0 || line == step->line) {
        return step->line < 0;
    }
    step->line = line;
    return source_map_line(frame->body, (unsigned)frame->bci, step_stratum) != step->source_line;
}

/* A step by lines goes on for one more instruction in two cases, as on HotSpot. A step out lets a
   handler store its exception, so that the variable can be seen. Any other step does not stop where
   it has just been, as it would at each return of a tail recursion. */
static bool completes_in_caller(Step *step, const FrameCursor *frame) {
    const Filter *plan = plan_of(step);
    bool enters_handler = step->enters_handler;
    step->enters_handler = false;
    if (plan->index == JDWP_STEP_MIN) {
        return true;
    }
    if (plan->depth == JDWP_STEP_OUT) {
        return !enters_handler;
    }
    return frame->body != step->returned_from || frame->bci != step->returned_at;
}

static bool completes_in_own_frame(Step *step, const FrameCursor *frame) {
    const Filter *plan = plan_of(step);
    if (step->frame_has_ended) {
        return completes_in_caller(step, frame);
    }
    return plan->depth != JDWP_STEP_OUT &&
           (plan->index == JDWP_STEP_MIN || has_left_line(step, frame));
}

bool step_on_instruction(DebugThread *record, Occurrence *occurrence, Matches *matches) {
    Step *step = &record->step;
    if (!is_active(record) || step->hidden_height) {
        return false;
    }
    if (!step->ends_anywhere && !is_stepped_frame(step, &occurrence->frame)) {
        return false;
    }
    if (step->ends_anywhere || completes_in_own_frame(step, &occurrence->frame)) {
        step_restart(record); /* where it goes on from, if a filter refuses or it is not cleared */
        filters_match(step->request, occurrence, matches);
    }
    return is_active(record) && (step->frame_has_ended || plan_of(step)->depth != JDWP_STEP_OUT);
}
