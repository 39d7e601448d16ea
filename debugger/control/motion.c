#include "debugger/control/motion.h"

ModifierList on_selected_thread(const Session *session) {
    ModifierList modifiers = {0};
    ADD_MODIFIER(&modifiers, THREAD_ONLY, .thread = session->thread);
    return modifiers;
}

void request_step(Session *session, int size, int depth, WordList excluded) {
    ModifierList modifiers = {0};
    ADD_MODIFIER(&modifiers, STEP, .thread = session->thread, .number = size,
                 .second_number = depth);
    VECTOR_EACH (pattern, &excluded) {
        ADD_MODIFIER(&modifiers, CLASS_EXCLUDE, .text = text_bytes(*pattern));
    }
    JdwpSuspendPolicy policy = session->is_non_stop ? JDWP_SUSPEND_THREAD : JDWP_SUSPEND_ALL;
    session->goal.step =
        event_request_set(session->debuggee, JDWP_EVENT_SINGLE_STEP, policy, modifiers);
}

Stop run_step(Session *session, int size, int depth, WordList excluded) {
    request_step(session, size, depth, excluded);
    return events_run(session);
}

CodeLocation innermost_location(const Session *session) {
    return thread_frame(session->debuggee, session->thread, 0).location;
}

uint32_t present_depth(const Session *session) {
    return thread_depth(session->debuggee, session->thread);
}

bool went_as_planned(const Stop *stop) {
    return stop->reached_goal && !stop->number;
}

void aim_at(Session *session, LocationList places, uint32_t depth) {
    session->goal.depth = depth;
    VECTOR_EACH (place, &places) {
        ModifierList modifiers = on_selected_thread(session);
        ADD_MODIFIER(&modifiers, LOCATION_ONLY, .location = location_to_wire(*place));
        VECTOR_PUSH(&session->goal.places,
                    event_request_set(session->debuggee, JDWP_EVENT_BREAKPOINT, JDWP_SUSPEND_THREAD,
                                      modifiers));
    }
}
