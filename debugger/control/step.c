#include "debugger/control/step.h"

#include "debugger/control/line_step.h"
#include "debugger/control/motion.h"
#include "debugger/control/own_code.h"
#include "debugger/control/travel.h"
#include "debugger/mirror/flow.h"
#include "debugger/mirror/lines.h"
#include "debugger/mirror/names.h"

static void aim_at_event(Session *session, JdwpEventKind kind, ModifierList modifiers) {
    VECTOR_PUSH(&session->goal.places,
                event_request_set(session->debuggee, kind, JDWP_SUSPEND_ALL, modifiers));
}

/* At a history's end no thread may be left to step in. The last that the program did was to return
   from a method of its own, or to throw an exception that ended its thread. */
static Stop step_back_into_program(Session *session) {
    ModifierList own_code = {0};
    for (const char *const *pattern = library_patterns; *pattern; pattern++) {
        ADD_MODIFIER(&own_code, CLASS_EXCLUDE, .text = text_bytes(*pattern));
    }
    ModifierList uncaught = {0};
    ADD_MODIFIER(&uncaught, EXCEPTION_ONLY, .second_flag = true);
    session->goal.depth = UINT32_MAX;
    aim_at_event(session, JDWP_EVENT_METHOD_EXIT, own_code);
    aim_at_event(session, JDWP_EVENT_EXCEPTION, uncaught);
    return events_run(session);
}

/* Steps out of frames until no more than `depth` are left, or one of the places is reached. */
static Stop leave_frames(Session *session, uint32_t depth, LocationList places, uint32_t deepest) {
    for (;;) {
        aim_at(session, places, deepest);
        Stop stop = run_step(session, JDWP_STEP_MIN, JDWP_STEP_OUT, (WordList){0});
        if (!went_as_planned(&stop) || !stop.stepped || present_depth(session) <= depth) {
            return stop;
        }
    }
}

/* A line is taken back in the selected frame. A thread that waits inside the JDK got there by no
   step of the user's, so there the program's own frame is meant. The stop has no reason if nothing
   moved. */
static Stop back_out_of_callees(Session *session) {
    uint32_t index = session->frame_index;
    if (index == 0 && thread_status(session->debuggee, session->thread) != JDWP_THREAD_RUNNING) {
        index = session_own_frame(session, session->thread).index;
    }
    return index > 0 ? leave_frames(session, present_depth(session) - index, (LocationList){0}, 0)
                     : (Stop){0};
}

Stop step(Session *session, StepKind kind) {
    if (session_live_debuggee(session)->goes_backward && !session_frame_if_any(session)) {
        return step_back_into_program(session);
    }
    session_frame(session);
    if (session->debuggee->goes_backward && (kind == STEP_INTO_LINE || kind == STEP_OVER_LINE)) {
        Stop stop = back_out_of_callees(session);
        if (stop.reason &&
            (!went_as_planned(&stop) || location_starts_line(innermost_location(session)))) {
            return stop;
        }
    }
    int depth =
        kind == STEP_INTO_LINE || kind == STEP_INTO_INSTRUCTION ? JDWP_STEP_INTO : JDWP_STEP_OVER;
    return kind == STEP_INTO_LINE || kind == STEP_OVER_LINE
               ? step_line(session, depth)
               : run_step(session, JDWP_STEP_MIN, depth, (WordList){0});
}

static Stop leave_glue(Session *session, Stop stop) {
    while (went_as_planned(&stop) && method_is_glue(innermost_location(session).method)) {
        stop = run_step(session, JDWP_STEP_MIN, JDWP_STEP_OUT, (WordList){0});
    }
    return stop;
}

static uint32_t selected_depth(Session *session) {
    session_live_debuggee(session);
    uint32_t index = session_frame(session).index;
    return present_depth(session) - index;
}

/* A breakpoint that the user never sees waits for classes that are not loaded yet. */
Stop step_until(Session *session, const Spec *place, bool in_recursion) {
    uint32_t depth = selected_depth(session);
    Breakpoint *target = breakpoint_add_hidden(session, place);
    target->frame = session_frame(session);
    target->frame.index = in_recursion ? UINT32_MAX : depth;
    Stop stop;
    bool finished = TRY(stop = leave_frames(session, depth - 1, (LocationList){0}, 0));
    breakpoint_delete_hidden(session);
    if (!finished) {
        fail_again(last_failure());
    }
    return leave_glue(session, stop);
}

Stop step_forward(Session *session) {
    CodeLocation here = session_frame(session).location;
    LineRun start = location_run(here);
    LocationList later = {0};
    LineRunList runs =
        method_is_obsolete(here.method) ? (LineRunList){0} : method_runs(here.method);
    VECTOR_EACH (run, &runs) {
        bool is_alike = run->at.source == start.at.source && run->copy == start.copy;
        bool is_later = is_alike ? run->at.line > start.at.line : !run->inlined_at.source;
        if (run->bci > here.bci && run->bci < method_code(here.method).length && is_later) {
            SCRATCH_PUSH(&later, (CodeLocation){here.method, run->bci});
        }
    }
    uint32_t depth = selected_depth(session);
    return leave_glue(session, leave_frames(session, depth - 1, later, depth));
}

static void note_returns(Session *session, const MethodMirror *method) {
    ModifierList modifiers = on_selected_thread(session);
    ADD_MODIFIER(&modifiers, CLASS_ONLY, .class_id = method->owner->id);
    session->goal.exit = event_request_set(
        session->debuggee, JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE, JDWP_SUSPEND_NONE, modifiers);
}

/* The frame returned, rather than threw, if its caller stands right behind the call. */
static bool came_back_to(const Session *session, const StackFrame *caller, uint32_t depth) {
    if (caller->location.bci < 0) {
        return true;
    }
    CodeLocation call = caller->location;
    CodeLocation here = innermost_location(session);
    return present_depth(session) == depth && same_method(here.method, call.method) &&
           here.bci == call.bci + instruction_at(call.method, call.bci).length;
}

/* On Vitro the result lies on top of the caller's operands, so no event has to report the result of
   every call on the way. */
static bool result_will_be_operand(const StackFrame *frame, const StackFrame *caller) {
    if (!frame->debuggee->is_vitro || caller->location.bci < 0) {
        return false;
    }
    Opcode call = instruction_at(caller->location.method, caller->location.bci).opcode;
    return opcode_is_invoke(call) && call != OP_INVOKEDYNAMIC;
}

static StackFrame caller_of(Session *session, const StackFrame *frame, const char *command) {
    if (frame->index + 1 >= present_depth(session)) {
        fail("\"%s\" needs a caller, and this is the outermost frame.", command);
    }
    return thread_frame(session_live_debuggee(session), frame->thread, frame->index + 1);
}

static Stop step_back_to_call(Session *session, const StackFrame *frame) {
    StackFrame caller = caller_of(session, frame, "reverse-finish");
    uint32_t depth = present_depth(session) - caller.index;
    return leave_glue(session, leave_frames(session, depth, (LocationList){0}, 0));
}

Stop step_out(Session *session) {
    StackFrame frame = session_frame(session);
    if (session->debuggee->goes_backward) {
        return step_back_to_call(session, &frame);
    }
    if (frame.index == 0 && location_run(frame.location).inlined_at.source) {
        session_live_debuggee(session);
        return step_out_of_inlined(session);
    }
    StackFrame caller = caller_of(session, &frame, "finish");
    uint32_t depth = present_depth(session) - caller.index;
    const char *result = descriptor_result(frame.location.method->descriptor);
    bool from_operand = result_will_be_operand(&frame, &caller);
    Stop stop = {.reached_goal = true};
    if (frame.index > 0) {
        stop = leave_frames(session, depth + 1, (LocationList){0}, 0);
    }
    session->goal.returned = (Datum){0};
    if (went_as_planned(&stop) && present_depth(session) > depth) {
        if (*result != 'V' && !from_operand) {
            note_returns(session, frame.location.method);
        }
        stop = run_step(session, JDWP_STEP_MIN, JDWP_STEP_OUT, (WordList){0});
    }
    Datum returned = {0};
    if (stop.reached_goal && *result != 'V' && came_back_to(session, &caller, depth)) {
        returned = from_operand
                       ? frame_top_operand(thread_frames(session->debuggee, session->thread, 0, 1),
                                           type_of_letter(*result))
                       : session->goal.returned;
    }
    stop = leave_glue(session, stop);
    stop.returned = returned;
    stop.returned_type = result;
    return stop;
}

Stop step_return(Session *session, Datum value) {
    StackFrame frame = session_frame(session);
    caller_of(session, &frame, "return");
    if (frame.index > 0) {
        frame_pop(thread_frames(frame.debuggee, frame.thread, frame.index - 1, 1));
        session_select(session, frame.thread, 0);
    }
    Buffer *body = request_begin(frame.debuggee, JDWP_ThreadReference_ForceEarlyReturn);
    jdwp_put_id(body, frame.thread);
    jdwp_put_value(body, datum_to_wire(value));
    request_send(frame.debuggee);
    return run_step(session, JDWP_STEP_MIN, JDWP_STEP_OUT, (WordList){0});
}

Stop step_restart_frame(Session *session) {
    StackFrame frame = session_frame(session);
    StackFrame caller = caller_of(session, &frame, "restart-frame");
    if (frame.debuggee->has_history) {
        uint32_t depth = present_depth(session) - caller.index;
        travel_prepare(session, true);
        Stop stop = leave_frames(session, depth, (LocationList){0}, 0);
        if (!stop.reached_goal) {
            return stop;
        }
        travel_prepare(session, false);
    } else {
        frame_pop(&frame);
        session_select(session, frame.thread, 0);
    }
    return run_step(session, JDWP_STEP_MIN, JDWP_STEP_INTO, (WordList){0});
}
