#include "debugger/control/events.h"

#include <stdio.h>

#include "debugger/control/connection.h"
#include "debugger/support/interrupt.h"
#include "debugger/support/result.h"

static void tell_about(Debuggee *debuggee, JdwpCommand command, ObjectHandle thread) {
    jdwp_put_id(request_begin(debuggee, command), thread);
    request_tell(debuggee);
}

static void resume_all(Debuggee *debuggee) {
    request_begin(debuggee, JDWP_VirtualMachine_Resume);
    request_tell(debuggee);
}

static ObjectHandle thread_of(const JdwpEventSet *set) {
    return set->count > 0 ? set->events[0].thread : 0;
}

/* Undoes the suspension that came with the events. */
static void release(Session *session, JdwpEventSet *set) {
    if (set->policy == JDWP_SUSPEND_ALL) {
        resume_all(session->debuggee);
    } else if (set->policy == JDWP_SUSPEND_THREAD) {
        tell_about(session->debuggee, JDWP_ThreadReference_Resume, thread_of(set));
    }
    set->policy = JDWP_SUSPEND_NONE;
    debuggee_forget_stop(session->debuggee);
}

/* Events that have to wait must not hold up a call: a thread that is suspended twice cannot run
   one. While the program is stopped, vdb's own suspension keeps their thread in place. */
static void set_aside(Session *session, JdwpEventSet *set) {
    if (session->suspended) {
        release(session, set);
    } else if (set->policy == JDWP_SUSPEND_ALL && thread_of(set)) {
        tell_about(session->debuggee, JDWP_ThreadReference_Suspend, thread_of(set));
        release(session, set);
        set->policy = JDWP_SUSPEND_THREAD;
    }
}

static void set_queue_aside(Session *session) {
    VECTOR_EACH (queued, &session->queue) {
        set_aside(session, &(*queued)->set);
    }
}

void events_suspend(Session *session) {
    if (!session->suspended) {
        request_plain(session->debuggee, JDWP_VirtualMachine_Suspend);
        session->suspended = true;
        debuggee_forget_stop(session->debuggee);
        set_queue_aside(session);
    }
}

/* Makes the events' suspension vdb's own. */
static void hold(Session *session, JdwpEventSet *set) {
    if (!session->suspended && set->policy == JDWP_SUSPEND_ALL) {
        session->suspended = true;
        set_queue_aside(session);
    } else {
        events_suspend(session);
        release(session, set);
    }
}

static void free_queued(void *queued) {
    arena_release(&((QueuedEvents *)queued)->arena);
    free(queued);
}

void events_discard(Session *session) {
    while (session->queue.count > 0) {
        free_queued(VECTOR_POP(&session->queue));
    }
}

static JdwpEventSet *dequeue(Session *session, size_t index) {
    QueuedEvents **entry = &session->queue.items[index];
    QueuedEvents *queued = scratch_own(*entry, free_queued);
    memmove(entry, entry + 1, (--session->queue.count - index) * sizeof *entry);
    return &queued->set;
}

/* NULL when no events have come. */
static JdwpEventSet *next_events(Session *session) {
    if (session->queue.count > 0) {
        return dequeue(session, 0);
    }
    JdwpEventSet *set = SCRATCH_NEW(JdwpEventSet);
    return jdwp_client_take_events(session->debuggee->client, scratch(), set) ? set : NULL;
}

static void meet_class(Session *session, const JdwpEvent *event) {
    ClassWaiter *waiter = class_watch_waiters(&session->breakpoints.class_watches, event->request);
    for (; waiter; waiter = TAILQ_NEXT(waiter, link)) {
        ScratchScope scope = scratch_open();
        const char *descriptor = scratch_copy(event->text.bytes, event->text.length);
        breakpoint_meet_class(session, waiter->breakpoint,
                              class_introduce(session->debuggee, (ClassKind)event->type_tag,
                                              event->class_id, descriptor));
        scratch_close(scope);
    }
    if (event->request == session->main_class_request.id) {
        event_request_clear(session->debuggee, &session->main_class_request);
    }
}

/* What has to be done even for events that cannot stop the program. */
static void keep_books(Session *session, const JdwpEvent *event) {
    if (event->kind == JDWP_EVENT_VM_START) {
        session_thread_number(session, event->thread);
    } else if (event->kind == JDWP_EVENT_VM_DEATH) {
        session->saw_death = true;
        VECTOR_EACH (breakpoint, &session->breakpoints.list) {
            breakpoint_count_skipped(session, *breakpoint);
        }
    } else if (event->kind == JDWP_EVENT_CLASS_PREPARE && event->request) {
        meet_class(session, event);
    }
}

static bool reaches_goal(Session *session, const Site *site, const JdwpEvent *event) {
    Goal *goal = &session->goal;
    if (site) {
        const StackFrame *origin = &site->owner->frame;
        return site->location.method != origin->location.method ||
               thread_depth(session->debuggee, event->thread) <= origin->index;
    }
    if (event->request == goal->exit.id) {
        goal->returned = datum_from_wire(event->value);
    }
    VECTOR_EACH (place, &goal->places) {
        if (event->request == place->id) {
            return thread_depth(session->debuggee, event->thread) <= goal->depth;
        }
    }
    return event->request == goal->step.id;
}

/* NULL also if the event is of a kind that the site's request cannot cause. */
static Site *site_of(const Session *session, const JdwpEvent *event) {
    Site *site =
        event->request ? table_get(&session->breakpoints.sites, (uint32_t)event->request) : NULL;
    return site && (event->kind == site->kind || event->kind == JDWP_EVENT_MESSAGE) ? site : NULL;
}

static void consider(Session *session, const JdwpEventSet *set, Stop *stop) {
    for (size_t i = 0; i < set->count; i++) {
        keep_books(session, &set->events[i]);
        const Site *site = site_of(session, &set->events[i]);
        if (site) {
            site->owner->verdict = (Verdict){0}; /* it holds for one set only */
        }
    }
    for (size_t i = 0; i < set->count; i++) {
        const JdwpEvent *event = &set->events[i];
        if (!event->request) {
            continue;
        }
        Site *site = site_of(session, event);
        if (site && site->owner != session->breakpoints.hidden) {
            stop_consider_hit(session, site, event, stop);
        } else if (reaches_goal(session, site, event)) {
            stop->stepped |= event->kind == JDWP_EVENT_SINGLE_STEP;
            stop->reached_goal = true;
            stop->thread = event->thread;
            stop->reason = stop->reason ? stop->reason : "step";
        }
    }
}

/* The program has the keyboard only while it runs, and not while vdb waits for an answer. */
static void wait_for_input(Session *session, bool is_running) {
    enum { CONNECTION = PROCESS_POLLED, LISTENER, SIGNALS, ENTRIES };
    JdwpClient *client = session->debuggee ? session->debuggee->client : NULL;
    struct pollfd entries[ENTRIES] = {
        [CONNECTION] = {client ? jdwp_client_socket(client) : -1, POLLIN, 0},
        [LISTENER] = {session->listener, POLLIN, 0},
        [SIGNALS] = {interrupt_descriptor(), POLLIN, 0},
    };
    process_list_descriptors(&session->process, is_running, entries);
    fflush(stdout);
    if (client && jdwp_client_flush(client)) {
        return;
    }
    if (poll(entries, ENTRIES, -1) <= 0) {
        return;
    }
    process_serve(&session->process, entries);
    if (entries[SIGNALS].revents) {
        interrupt_drain();
    }
    if (entries[CONNECTION].revents) {
        jdwp_client_pump(client, 0);
    }
    if (entries[LISTENER].revents) {
        connection_accept(session);
    }
}

static void report_progress(Session *session, const JdwpEvent *event) {
    cJSON *report = result_new();
    put_string(report, "event", "progress");
    put_integer(report, "done", event->amount);
    put_integer(report, "total", event->second_amount);
    session->report(session->report_context, report);
}

/* True if the events need nothing more. The classes that a call loads get their breakpoints. */
static bool settle_at_once(Session *session, JdwpEventSet *set, ObjectHandle caller) {
    if (set->count > 0 && set->events[0].kind == JDWP_EVENT_PROGRESS) {
        report_progress(session, &set->events[0]);
        return true;
    }
    if (!caller || thread_of(set) != caller) {
        return false;
    }
    for (size_t i = 0; i < set->count; i++) {
        keep_books(session, &set->events[i]);
    }
    release(session, set);
    return true;
}

/* Returns whether there were any. */
static bool queue_arrivals(Session *session, ObjectHandle caller) {
    for (bool any = false;; any = true) {
        QueuedEvents arrival = {0};
        if (!jdwp_client_take_events(session->debuggee->client, &arrival.arena, &arrival.set)) {
            return any;
        }
        QueuedEvents *queued = memcpy(allocate_zeroed(sizeof arrival), &arrival, sizeof arrival);
        bool is_settled;
        bool finished = TRY(is_settled = settle_at_once(session, &queued->set, caller));
        if (finished && is_settled) {
            free_queued(queued);
        } else {
            VECTOR_PUSH(&session->queue, queued); /* after a failure too: they hold a suspension */
        }
        if (!finished) {
            fail_again(last_failure());
        }
    }
}

void events_attend(void *context, ObjectHandle caller) {
    Session *session = context;
    bool had_events = queue_arrivals(session, caller);
    if (caller) {
        set_queue_aside(session);
    }
    if (!had_events) {
        wait_for_input(session, caller != 0);
    }
}

Stop events_take_promotions(Session *session) {
    Stop stop = {0};
    queue_arrivals(session, 0);
    for (size_t i = 0; i < session->queue.count && !stop.reason; i++) {
        const JdwpEventSet *set = &session->queue.items[i]->set;
        if (set->count > 0 && set->events[0].kind == JDWP_EVENT_PROMOTION && !thread_of(set)) {
            consider(session, dequeue(session, i--), &stop);
        }
    }
    return stop;
}

static void resume(Session *session) {
    debuggee_release_objects(session->debuggee);
    debuggee_forget_stop(session->debuggee);
    resume_all(session->debuggee);
    session->suspended = false;
}

static void stop_for_interrupt(Session *session, Stop *stop) {
    if (!session->debuggee) {
        process_finish(&session->process);
        connection_end(session);
        interrupt_check();
    }
    events_suspend(session);
    session_select_busy_thread(session);
    stop->thread = session->thread;
    stop->reason = interrupt_pending() == INTERRUPT_TIMEOUT ? "timeout" : "interrupted";
}

static void take_turn(Session *session, Stop *stop) {
    Debuggee *debuggee = session->debuggee;
    JdwpEventSet *set = debuggee && !interrupt_pending() ? next_events(session) : NULL;
    if (set) {
        if (!TRY(consider(session, set, stop))) {
            Failure failure = *last_failure();
            hold(session, set);
            fail_again(&failure);
        }
        (stop->reason ? hold : release)(session, set);
    } else if (debuggee && !jdwp_client_is_connected(debuggee->client)) {
        connection_drop(session);
    } else if (!debuggee && (!session->process.pid || process_has_ended(&session->process))) {
        connection_report_end(session, stop);
    } else if (interrupt_pending()) {
        stop_for_interrupt(session, stop);
    } else if (debuggee && session->suspended) {
        resume(session);
    } else {
        wait_for_input(session, true);
    }
}

static void run_until_stop(Session *session, Stop *stop) {
    while (!stop->reason) {
        ScratchScope turn = scratch_open();
        /* A VM that goes away in the middle of a turn is noticed in the next. */
        if (!TRY(take_turn(session, stop))) {
            if (last_failure()->code != JDWP_ERROR_VM_DEAD) {
                fail_again(last_failure());
            }
            *stop = (Stop){0};
            session->suspended = false;
        }
        if (!stop->reason) {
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

Stop events_run(Session *session) {
    Stop stop = {0};
    session->exception = 0;
    bool stopped = TRY(run_until_stop(session, &stop));
    clear_goal(session);
    process_flush(&session->process);

    if (!stopped) {
        fail_again(last_failure());
    }
    session->stopped_by = stop.number;
    if (stop.thread) {
        session_select(session, stop.thread, 0);
    }
    if (stop.event.kind == JDWP_EVENT_EXCEPTION) {
        session->exception = stop.event.object.bits;
    }
    return stop;
}
