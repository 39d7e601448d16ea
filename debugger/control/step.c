#include "debugger/control/step.h"

#include "debugger/mirror/flow.h"
#include "debugger/mirror/names.h"

static ModifierList on_selected_thread(const Session *session) {
    ModifierList modifiers = {0};
    ADD_MODIFIER(&modifiers, THREAD_ONLY, .thread = session->thread);
    return modifiers;
}

static Stop run_step(Session *session, int size, int depth, bool skips_library) {
    ModifierList modifiers = {0};
    ADD_MODIFIER(&modifiers, STEP, .thread = session->thread, .number = size,
                 .second_number = depth);
    for (const char *const *pattern = library_patterns; skips_library && *pattern; pattern++) {
        ADD_MODIFIER(&modifiers, CLASS_EXCLUDE, .text = text_bytes(*pattern));
    }
    session->goal.step =
        event_request_set(session->debuggee, JDWP_EVENT_SINGLE_STEP, JDWP_SUSPEND_ALL, modifiers);
    return events_run(session);
}

static CodeLocation innermost_location(const Session *session) {
    return thread_frame(session->debuggee, session->thread, 0).location;
}

static uint32_t present_depth(const Session *session) {
    return thread_depth(session->debuggee, session->thread);
}

static bool went_as_planned(const Stop *stop) {
    return stop->reached_goal && !stop->number;
}

/* A VM steps through replaced code by instructions. */
static bool lingers_in_old_line(const Session *session, CodeLocation start, uint32_t depth) {
    CodeLocation here = innermost_location(session);
    return method_is_obsolete(here.method) && here.method == start.method &&
           location_line(here) > 0 && location_line(here) == location_line(start) &&
           present_depth(session) == depth;
}

Stop step(Session *session, StepKind kind) {
    session_live_debuggee(session);
    session_frame(session);
    CodeLocation start = innermost_location(session);
    uint32_t start_depth = method_is_obsolete(start.method) ? present_depth(session) : 0;
    bool by_line = kind == STEP_INTO_LINE || kind == STEP_OVER_LINE;
    int depth =
        kind == STEP_INTO_LINE || kind == STEP_INTO_INSTRUCTION ? JDWP_STEP_INTO : JDWP_STEP_OVER;
    bool skips_library = by_line && !session->steps_into_library &&
                         !innermost_location(session).method->owner->is_library;
    Stop stop;
    do {
        stop = run_step(session, by_line ? JDWP_STEP_LINE : JDWP_STEP_MIN, depth, skips_library);
    } while (by_line && went_as_planned(&stop) &&
             (method_is_glue(innermost_location(session).method) ||
              lingers_in_old_line(session, start, start_depth)));
    return stop;
}

static void aim_at(Session *session, LocationList places, uint32_t depth) {
    session->goal.depth = depth;
    VECTOR_EACH (place, &places) {
        ModifierList modifiers = on_selected_thread(session);
        ADD_MODIFIER(&modifiers, LOCATION_ONLY, .location = location_to_wire(*place));
        VECTOR_PUSH(&session->goal.places,
                    event_request_set(session->debuggee, JDWP_EVENT_BREAKPOINT, JDWP_SUSPEND_THREAD,
                                      modifiers));
    }
}

/* Steps out of frames until no more than `depth` are left, or one of the places is reached. */
static Stop leave_frames(Session *session, uint32_t depth, LocationList places, uint32_t deepest) {
    for (;;) {
        aim_at(session, places, deepest);
        Stop stop = run_step(session, JDWP_STEP_MIN, JDWP_STEP_OUT, false);
        if (!went_as_planned(&stop) || !stop.stepped || present_depth(session) <= depth) {
            return stop;
        }
    }
}

static Stop leave_glue(Session *session, Stop stop) {
    while (went_as_planned(&stop) && method_is_glue(innermost_location(session).method)) {
        stop = run_step(session, JDWP_STEP_MIN, JDWP_STEP_OUT, false);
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
    int32_t line = location_line(here);
    LocationList later = {0};
    LineList lines = method_lines(here.method);
    VECTOR_EACH (entry, &lines) {
        if (entry->bci > here.bci && entry->line > line && !method_is_obsolete(here.method)) {
            SCRATCH_PUSH(&later, (CodeLocation){here.method, entry->bci});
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
    return present_depth(session) == depth && here.method == call.method &&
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

static Datum top_operand(const Session *session, Type type) {
    CellList operands = frame_operands(thread_frames(session->debuggee, session->thread, 0, 1));
    Datum value = operands.count > 0 ? VECTOR_LAST(&operands).value : (Datum){0};
    value.type = value.type == TYPE_INT ? type : value.type;
    return value;
}

static StackFrame caller_of(Session *session, const StackFrame *frame, const char *command) {
    if (frame->index + 1 >= present_depth(session)) {
        fail("\"%s\" needs a caller, and this is the outermost frame.", command);
    }
    return thread_frame(session_live_debuggee(session), frame->thread, frame->index + 1);
}

Stop step_out(Session *session) {
    StackFrame frame = session_frame(session);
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
        stop = run_step(session, JDWP_STEP_MIN, JDWP_STEP_OUT, false);
    }
    Datum returned = {0};
    if (stop.reached_goal && *result != 'V' && came_back_to(session, &caller, depth)) {
        returned =
            from_operand ? top_operand(session, type_of_letter(*result)) : session->goal.returned;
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
    return run_step(session, JDWP_STEP_MIN, JDWP_STEP_OUT, false);
}

Stop step_restart_frame(Session *session) {
    StackFrame frame = session_frame(session);
    caller_of(session, &frame, "restart-frame");
    frame_pop(&frame);
    session_select(session, frame.thread, 0);
    return run_step(session, JDWP_STEP_MIN, JDWP_STEP_INTO, false);
}
