#include "debugger/control/travel.h"

#include <ctype.h>

#include "debugger/control/connection.h"
#include "debugger/control/events.h"
#include "debugger/control/own_code.h"

/* Each costs a few hundred bytes in a result. */
enum { MOST_HITS_LISTED = 100000 };

Debuggee *travel_debuggee(Session *session) {
    if (!session->debuggee && !session->records) {
        fail("The program is not running. To go back in it, type \"record\" before \"run\".");
    }
    session_expect_stopped(session);
    Debuggee *debuggee = session_debuggee(session);
    if (!debuggee->has_history) {
        fail("This %s is not recorded, so it has no past to go to.%s",
             debuggee->is_dump ? "dump's run" : "run",
             session->process.pid && !session->program.java ? " Type \"record\", and run it again."
                                                            : "");
    }
    return debuggee;
}

void travel_expect_no_history(Session *session, const char *what) {
    if (session->debuggee && session->debuggee->has_history) {
        fail("A recorded run can go on only as it did, so %s needs a run that is not recorded.",
             what);
    }
}

/* Breakpoints that only print are silent going backward. */
static void turn(Session *session, bool is_backward) {
    if (session->debuggee->goes_backward == is_backward) {
        return;
    }
    history_set_direction(session->debuggee, is_backward);
    VECTOR_EACH (breakpoint, &session->breakpoints.list) {
        if (breakpoint_only_prints(*breakpoint)) {
            (is_backward ? breakpoint_disarm : breakpoint_arm)(session, *breakpoint);
        }
    }
}

void travel_prepare(Session *session, bool is_backward) {
    Debuggee *debuggee = is_backward ? travel_debuggee(session) : session->debuggee;
    if (!debuggee || !debuggee->has_history || !session->suspended) {
        return;
    }
    HistoryPosition position = history_position(debuggee);
    debuggee->resumed_at_end = position.is_end && !position.is_live;
    if (position.is_changed && debuggee->has_users_changes) {
        session_notify(session, "What your calls and assignments have changed here is dropped.");
    }
    debuggee->has_users_changes = false;
    debuggee_release_objects(debuggee);
    turn(session, is_backward);
}

/* The last turn before a kill or a deadlock often belongs to one of the JDK's idle threads. */
void travel_select_at_end(Session *session, Stop *stop) {
    session_select(session, stop->thread, 0);
    session_select_busy_thread(session);
    const StackFrame *frame = session_frame_if_any(session);
    if (frame && session_origin_at(session, session_own_frame(session, frame->thread).location) !=
                     ORIGIN_JDK) {
        stop->thread = frame->thread;
    }
    session_select(session, stop->thread, 0);
}

/* A build's JVMs follow one another. The history of one that has exited is a stop only if the user
   has looked at it or it has failed, and is given up when they go on from its end. */
static bool has_to_leave(const Session *session, int exit_code) {
    bool is_of_interest = session->jvm_number == session->shown_jvm || exit_code != 0;
    return session->program.kind == PROGRAM_TOOL && session->process.pid &&
           (session->debuggee->resumed_at_end || !is_of_interest);
}

void travel_note_edge(Session *session, const JdwpEvent *event, Stop *stop) {
    if (event->flag == JDWP_EDGE_EXIT && has_to_leave(session, event->number)) {
        request_begin(session->debuggee, JDWP_VirtualMachine_Dispose);
        request_tell(session->debuggee);
        return;
    }
    stop->thread = event->thread;
    stop->reason = event->flag == JDWP_EDGE_START ? "history-start" : "history-end";
    stop->is_at_edge = true;
    if (event->flag != JDWP_EDGE_EXIT) {
        const char *note = scratch_copy(event->text.bytes, event->text.length);
        stop->note =
            *note ? scratch_format("%c%s%s", toupper((unsigned char)*note), note + 1,
                                   strchr(note, '\n') || note[strlen(note) - 1] == '.' ? "" : ".")
                  : NULL;
        return;
    }
    stop->program_exited = true;
    stop->exit_code = event->number;
    /* The real program ends only once. After that, this is just a place in its history. */
    if (session->program.kind != PROGRAM_REPLAY && session->process.pid && !session->saw_death) {
        stop->reason = "exited";
    }
    session->saw_death = true;
    connection_note_exit_code(session, event->number);
}

/* A jump does not tell of the classes that were loaded on the way. */
static Stop arrive(Session *session) {
    breakpoints_find_new_sites(session);
    process_flush(&session->process);
    HistoryPosition position = history_position(session->debuggee);
    session->exception = 0;
    session->stopped_by = 0;
    session_select(session, position.thread, 0);
    return (Stop){.reason = position.is_start ? "history-start" : "step",
                  .thread = position.thread,
                  .reached_goal = true};
}

Stop travel_to(Session *session, const char *time) {
    travel_debuggee(session);
    travel_prepare(session, false);
    history_go_to(session->debuggee, time);
    Stop stop = arrive(session);
    if (same_text(time, "start") || same_text(time, "end")) {
        stop.reason = scratch_format("history-%s", time);
        stop.reached_goal = false;
    }
    if (same_text(time, "end")) {
        travel_select_at_end(session, &stop);
    }
    return stop;
}

Stop travel_to_origin(Session *session, ObjectHandle object) {
    travel_debuggee(session);
    travel_prepare(session, false);
    history_go_to_origin(session->debuggee, object);
    return arrive(session);
}

/* There every class of the run is loaded. Returns the time to come back to, or NULL if this is the
   end already. */
static const char *visit_end(Session *session) {
    HistoryPosition here = history_position(session->debuggee);
    if (here.is_end) {
        return NULL;
    }
    travel_prepare(session, false);
    history_go_to(session->debuggee, "end");
    breakpoints_find_new_sites(session);
    return here.is_start ? "start" : here.time;
}

int64_t travel_survey_messages(Session *session, Breakpoint *dprintf, PastEvents *messages) {
    turn(session, false);
    const char *time = dprintf->sites.count == 0 ? visit_end(session) : NULL;
    if (time) {
        history_go_to(session->debuggee, time);
    }
    int64_t total = 0;
    VECTOR_EACH (site, &dprintf->sites) {
        if ((*site)->request.id && !(*site)->vm_evaluates) {
            fail("%s", (*site)->problem ?: "Only vdb can evaluate a lambda or a $variable.");
        }
        if ((*site)->request.id) {
            total +=
                history_survey(session->debuggee, (*site)->request.id, MOST_HITS_LISTED, messages);
        }
    }
    if (dprintf->sites.count > 1) {
        past_events_sort(messages);
    }
    return total;
}

static FieldMirror *loaded_field(Session *session, const Breakpoint *wish) {
    ClassList classes = spec_loaded_classes(session, &wish->spec);
    return classes.count > 0 ? class_find_field(classes.items[0], wish->field_name) : NULL;
}

static FieldMirror *watched_field(Session *session, const Breakpoint *wish) {
    if (!wish->field_name) {
        return wish->watched.field;
    }
    FieldMirror *field = loaded_field(session, wish);
    const char *time = field ? NULL : visit_end(session);
    if (time) {
        field = loaded_field(session, wish);
        history_go_to(session->debuggee, time);
    }
    if (!field) {
        fail("The recorded run loads no class %s that has this field.", wish->spec.class);
    }
    return field;
}

int64_t travel_survey_writes(Session *session, const Breakpoint *wish, PastEvents *writes) {
    Debuggee *debuggee = travel_debuggee(session);
    ModifierList modifiers = {0};
    watch_add_subject(wish, watched_field(session, wish), &modifiers);
    ADD_MODIFIER(&modifiers, ACCESS, .flag = JDWP_ACCESS_WRITE);
    EventRequest request =
        event_request_set(debuggee, JDWP_EVENT_WATCH, JDWP_SUSPEND_NONE, modifiers);
    int64_t total;
    bool finished = TRY(total = history_survey(debuggee, request.id, MOST_HITS_LISTED, writes));
    event_request_clear(debuggee, &request);
    if (!finished) {
        fail_again(last_failure());
    }
    return total;
}
