#include "debugger/control/running.h"

#include "debugger/control/connection.h"
#include "debugger/control/events.h"
#include "debugger/control/held.h"
#include "debugger/control/jvms.h"
#include "debugger/control/skip.h"
#include "debugger/control/travel.h"
#include "debugger/mirror/outline.h"
#include "debugger/support/interrupt.h"

/* A step should end in its own JVM, though others may be about to hit breakpoints. So they stay
   stopped, until the step has taken so long that it may be waiting for one of them. */
#define STEP_HEAD_START NANOSECONDS

/* A step stays in its thread, and others that reach breakpoints wait. But it may need one of them,
   so it is given up if its own thread waits too after the first of these times, or else after the
   second: a read from a socket looks like running. */
#define STEP_PATIENCE NANOSECONDS
#define STEP_LONGEST_PATIENCE (5 * (uint64_t)NANOSECONDS)

typedef struct Run {
    int descriptor;
    uint64_t deadline;
    bool pauses;
    uint64_t alone_until; /* the current JVM runs alone; or zero */
    ObjectHandle focus;   /* the only thread whose stop ends the run; or zero */
    int focus_jvm;
    uint64_t others_wait_since; /* for a step; or zero */
    uint64_t next_check;
    CodeLocation line_start;  /* of a step that passes through skipped code */
    uint64_t next_idle_check; /* for such a step; or zero */
    bool is_idle;             /* its thread has left all the code that it could stop in */
    bool has_given_up;
    Stop stop;
} Run;

static void stop_where_it_is(Session *session, Stop *stop) {
    jvms_switch(session, session->shown_jvm);
    events_suspend(session);
    session_select_busy_thread(session);
    stop->thread = session->thread;
    stop->reason = interrupt_pending() == INTERRUPT_TIMEOUT ? "timeout" : "interrupted";
}

static void stop_for_interrupt(Session *session, Stop *stop) {
    if (!session->debuggee) {
        process_finish(&session->process);
        connection_end(session);
        interrupt_check();
    }
    stop_where_it_is(session, stop);
}

static bool is_time_to_give_up(const Run *run) {
    return (run->deadline && monotonic_nanoseconds() >= run->deadline) ||
           (run->descriptor >= 0 && poll(&(struct pollfd){run->descriptor, POLLIN, 0}, 1, 0) > 0);
}

static void await_input(Session *session, Run *run) {
    const FrontEnd *front_end = &session->front_end;
    uint64_t next_check = sooner(run->next_check, run->next_idle_check);
    PollSet wanted = {.descriptor = front_end->attend ? front_end->descriptor : run->descriptor,
                      .deadline = sooner(sooner(run->alone_until, next_check), run->deadline),
                      .program_has_keyboard = run->descriptor < 0,
                      .hears_all_jvms = !run->alone_until};
    events_await_input(session, &wanted);
    run->has_given_up = is_time_to_give_up(run);
}

static void attend_to_front_end(Session *session) {
    if (session->front_end.attend) {
        session->runs_in_background = true;
        session->front_end.attend(session->front_end.context);
        session->runs_in_background = false;
    }
}

/* In a history the order of the threads is given, so none can be made to wait for another. */
static ObjectHandle focus_of(const Session *session, const Run *run) {
    bool is_free = session->debuggee && !session->debuggee->has_history;
    return is_free && session->jvm_number == run->focus_jvm ? run->focus : 0;
}

/* Gives up a step that seems to need a thread that waits for it. */
static void check_patience(Session *session, Run *run) {
    uint64_t now = monotonic_nanoseconds();
    if (!run->others_wait_since) {
        run->others_wait_since = now;
        run->next_check = now + STEP_PATIENCE;
    }
    if (now < run->next_check) {
        return;
    }
    run->next_check = now + STEP_PATIENCE;
    int32_t status = thread_status(session->debuggee, run->focus);
    bool gets_on = status == JDWP_THREAD_RUNNING || status == JDWP_THREAD_SLEEPING;
    if (gets_on && now - run->others_wait_since < STEP_LONGEST_PATIENCE) {
        return;
    }
    if (status != JDWP_THREAD_ZOMBIE) {
        session_notify(session,
                       "The step in thread %zu is given up: it may be waiting for another.",
                       session_thread_number(session, run->focus));
    }
    run->focus = 0;
    run->next_check = 0;
}

static bool is_all_skipped(Session *session, ObjectHandle thread, CodeLocation start) {
    Debuggee *debuggee = session->debuggee;
    StackOutline stack = thread_outline(debuggee, thread, 0, thread_depth(debuggee, thread));
    VECTOR_EACH (site, &stack.sites) {
        if (!method_is_glue(site->method) && !skip_applies(session, start, *site)) {
            return false;
        }
    }
    return true;
}

/* A step off the end of a pool's task would last until the worker is given another. */
static void check_for_idleness(Session *session, Run *run) {
    run->next_idle_check = monotonic_nanoseconds() + STEP_PATIENCE;
    ObjectHandle thread = focus_of(session, run);
    if (!thread || thread_status(session->debuggee, thread) != JDWP_THREAD_WAIT) {
        return;
    }
    events_suspend(session);
    run->is_idle = thread_status(session->debuggee, thread) == JDWP_THREAD_WAIT &&
                   is_all_skipped(session, thread, run->line_start);
    if (run->is_idle) {
        session_notify(session, "Thread %zu has left the code being stepped, and now waits.",
                       session_thread_number(session, thread));
        run->stop = (Stop){.reason = "step", .thread = thread};
        if (session->is_non_stop) {
            held_add(session, &run->stop, true);
        }
    }
}

/* Reports a thread that has had to wait, before anything runs. */
static bool take_held_stop(Session *session, Run *run) {
    held_release_withdrawn(session);
    if (!held_have_news(session) || session->others_run) {
        run->next_check = run->others_wait_since = 0;
        return false;
    }
    if (focus_of(session, run)) {
        check_patience(session, run);
    }
    if (focus_of(session, run)) {
        return false;
    }
    run->stop = held_take_news(session);
    if (!session->is_non_stop) {
        events_suspend(session);
        held_release(session, run->stop.thread);
    }
    return true;
}

/* Does the one most urgent thing. */
static void take_turn(Session *session, Run *run) {
    attend_to_front_end(session);
    Debuggee *debuggee = session->debuggee;
    if (run->alone_until && (!debuggee || monotonic_nanoseconds() >= run->alone_until)) {
        run->alone_until = 0;
    }
    int other = run->alone_until ? 0 : jvms_next_in_need(session);
    if (debuggee && !interrupt_pending() &&
        (take_held_stop(session, run) ||
         events_take_next(session, focus_of(session, run), &run->stop))) {
        run->has_given_up = !session->suspended && !other && is_time_to_give_up(run);
    } else if (debuggee && !jdwp_client_is_connected(debuggee->client)) {
        connection_drop(session);
    } else if (!debuggee && other) {
        jvms_switch(session, other);
    } else if (!debuggee && (!session->process.pid || process_has_ended(&session->process))) {
        connection_report_end(session, &run->stop);
    } else if (interrupt_pending()) {
        stop_for_interrupt(session, &run->stop);
    } else if (debuggee && run->pauses) {
        stop_where_it_is(session, &run->stop);
    } else if (debuggee && session->suspended) {
        events_resume(session);
    } else if (other) {
        jvms_switch(session, other);
    } else if (run->next_idle_check && monotonic_nanoseconds() >= run->next_idle_check) {
        check_for_idleness(session, run);
    } else {
        await_input(session, run);
    }
}

static void take_turns(Session *session, Run *run) {
    while (!run->stop.reason && !run->has_given_up) {
        ScratchScope turn = scratch_open();
        /* A VM that goes away in the middle of a turn is noticed in the next. */
        if (!TRY(take_turn(session, run))) {
            if (last_failure()->code != JDWP_ERROR_VM_DEAD) {
                fail_again(last_failure());
            }
            run->stop = (Stop){0};
            session->suspended = false;
        }
        if (!run->stop.reason) {
            scratch_close(turn);
        }
    }
}

static void clear_goal(Session *session) {
    Goal *goal = &session->goal;
    event_request_clear(session->debuggee, &goal->step);
    event_request_clear(session->debuggee, &goal->exit);
    while (goal->places.count > 0) {
        event_request_clear(session->debuggee, &VECTOR_POP(&goal->places));
    }
}

static void halt(Session *session) {
    clear_goal(session);
    events_suspend(session);
}

/* Whoever has set a goal cleans up in the JVM that is current afterwards, which may be another. */
static void leave_jvm(Session *session, int number) {
    int current = session->jvm_number;
    if (number != current && session->debuggee) {
        jvms_switch(session, number);
        TRY(breakpoint_delete_hidden(session));
        jvms_switch(session, current);
    }
}

static void note_stop(Session *session, Stop *stop) {
    session->stopped_by = stop->number;
    stop->went_backward = session->debuggee && session->debuggee->goes_backward;
    if (stop->thread || stop->is_at_edge) {
        session_select(session, stop->thread, 0);
    }
    if (stop->is_at_edge && !stop->went_backward) {
        travel_select_at_end(session, stop);
    }
    if (stop->event.kind == JDWP_EVENT_EXCEPTION) {
        session->exception = stop->event.object.bits;
    }
    stop->switched_jvm = session->debuggee && jvms_show_current(session);
}

static Stop perform(Session *session, Run *run) {
    int origin = session->jvm_number;
    session->exception = session->others_run ? session->exception : 0;
    session->runs_in_background = false;
    run->focus = session->others_run ? session->thread : run->focus;
    run->focus_jvm = origin;
    bool succeeded = TRY(take_turns(session, run));
    Failure failure = *last_failure();
    if (succeeded && !run->stop.reason) {
        session->runs_in_background = !session->others_run;
    } else {
        session->others_run = succeeded && session->is_non_stop &&
                              held_contains(session, run->stop.thread) &&
                              (run->stop.number || run->stop.reached_goal || run->is_idle);
        jvms_each(session, session->others_run ? clear_goal : halt);
        leave_jvm(session, origin);
    }
    process_flush(&session->process);
    if (!succeeded) {
        fail_again(&failure);
    }
    if (run->stop.reason) {
        note_stop(session, &run->stop);
    }
    return run->stop;
}

static void release_selected_thread(Session *session) {
    session->others_run = false;
    if (session->debuggee && session->thread) {
        debuggee_release_objects(session->debuggee);
        held_release(session, session->thread);
    }
}

Stop running_step(Session *session, CodeLocation line_start) {
    const Goal *goal = &session->goal;
    bool is_step = goal->step.id || goal->places.count > 0 || session->breakpoints.hidden;
    bool has_company = session->program.kind == PROGRAM_TOOL;
    uint64_t alone_until = is_step && has_company ? monotonic_nanoseconds() + STEP_HEAD_START : 0;
    uint64_t idle_check = line_start.method ? monotonic_nanoseconds() + STEP_PATIENCE : 0;
    release_selected_thread(session);
    return perform(session, &(Run){.descriptor = -1,
                                   .alone_until = alone_until,
                                   .focus = is_step ? session->thread : 0,
                                   .line_start = line_start,
                                   .next_idle_check = idle_check});
}

Stop events_run(Session *session) {
    return running_step(session, (CodeLocation){0});
}

Stop running_attend(Session *session, int descriptor, uint64_t deadline) {
    return perform(session, &(Run){.descriptor = descriptor, .deadline = deadline});
}

void running_begin_in_background(Session *session) {
    release_selected_thread(session);
    session->runs_in_background = true;
}

static void rearm_breakpoints(Session *session) {
    VECTOR_EACH (breakpoint, &session->breakpoints.list) {
        breakpoint_rearm(session, *breakpoint);
    }
    if (!session->is_non_stop) {
        held_release(session, 0);
    }
}

void running_set_non_stop(Session *session, bool is_non_stop) {
    if (is_non_stop && session->front_end.attend) {
        fail("In an editor all threads stop together. Non-stop mode needs vdb's own prompt.");
    }
    if (is_non_stop &&
        (session->records || (session->debuggee && session->debuggee->has_history))) {
        fail("In a recorded run the threads take turns, so all of them stop together.");
    }
    if (is_non_stop != session->is_non_stop) {
        running_hold(session);
        session->is_non_stop = is_non_stop;
        session->others_run = false;
        jvms_each(session, rearm_breakpoints);
    }
}

Stop running_pause(Session *session) {
    running_hold(session);
    return perform(session, &(Run){.descriptor = -1, .pauses = true});
}

void running_hold(Session *session) {
    jvms_each(session, events_suspend);
}
