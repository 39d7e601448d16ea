#include "debugger/control/events.h"

#include <stdio.h>

#include "debugger/control/agents.h"
#include "debugger/control/connection.h"
#include "debugger/control/held.h"
#include "debugger/control/jvms.h"
#include "debugger/control/travel.h"
#include "debugger/mirror/invoke.h"
#include "debugger/support/interrupt.h"
#include "debugger/support/result.h"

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
        thread_tell(session->debuggee, JDWP_ThreadReference_Resume, thread_of(set));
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
        thread_tell(session->debuggee, JDWP_ThreadReference_Suspend, thread_of(set));
        release(session, set);
        set->policy = JDWP_SUSPEND_THREAD;
    }
}

static void set_queue_aside(Session *session) {
    VECTOR_EACH (queued, &session->queue) {
        set_aside(session, &(*queued)->set);
    }
}

static void note_suspension(Session *session) {
    session->suspended = true;
    debuggee_forget_stop(session->debuggee);
    held_drop_suspensions(session);
    set_queue_aside(session);
}

void events_suspend(Session *session) {
    if (!session->suspended) {
        request_plain(session->debuggee, JDWP_VirtualMachine_Suspend);
        note_suspension(session);
    }
}

/* Makes the events' suspension vdb's own. */
static void hold(Session *session, JdwpEventSet *set) {
    if (!session->suspended && set->policy == JDWP_SUSPEND_ALL) {
        note_suspension(session);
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
    held_discard(session);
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

static void report_progress(Session *session, const JdwpEvent *event) {
    cJSON *report = result_new();
    put_string(report, "event", "progress");
    put_integer(report, "done", event->amount);
    put_integer(report, "total", event->second_amount);
    session->report(session->report_context, report);
}

/* What has to be done even for events that cannot stop the program. */
static void keep_books(Session *session, const JdwpEvent *event) {
    if (event->kind == JDWP_EVENT_PROGRESS) {
        report_progress(session, event);
    } else if (event->kind == JDWP_EVENT_VM_START) {
        session_thread_number(session, event->thread);
    } else if (event->kind == JDWP_EVENT_VM_DEATH) {
        session->saw_death = true;
        VECTOR_EACH (breakpoint, &session->breakpoints.list) {
            breakpoint_count_skipped(session, *breakpoint);
        }
    } else if (event->kind == JDWP_EVENT_CLASS_PREPARE && event->request) {
        meet_class(session, event);
    }
    agents_take_event(session, event);
}

static bool reaches_goal(Session *session, const BreakpointSite *site, const JdwpEvent *event) {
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
static BreakpointSite *site_of(const Session *session, const JdwpEvent *event) {
    BreakpointSite *site =
        event->request ? table_get(&session->breakpoints.sites, (uint32_t)event->request) : NULL;
    bool is_return = site && site->returns.count > 0 && event->kind == site->returns.items[0].kind;
    return site && (event->kind == site->kind || event->kind == JDWP_EVENT_MESSAGE || is_return)
               ? site
               : NULL;
}

static void consider(Session *session, const JdwpEventSet *set, Stop *stop) {
    for (size_t i = 0; i < set->count; i++) {
        keep_books(session, &set->events[i]);
        const BreakpointSite *site = site_of(session, &set->events[i]);
        if (site) {
            site->owner->verdict = (Verdict){0}; /* it holds for one set only */
        }
    }
    for (size_t i = 0; i < set->count; i++) {
        const JdwpEvent *event = &set->events[i];
        if (event->kind == JDWP_EVENT_HISTORY_EDGE) {
            travel_note_edge(session, event, stop);
        }
        if (!event->request) {
            continue;
        }
        BreakpointSite *site = site_of(session, event);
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

void events_await_input(Session *session, const PollSet *wanted) {
    enum { CONNECTION = PROCESS_POLLED, LISTENER, SIGNALS, WAKEUP, PARKED };
    JdwpClient *client = session->debuggee ? session->debuggee->client : NULL;
    size_t count = PARKED + (wanted->hears_all_jvms ? session->parked.count : 0);
    struct pollfd *entries = SCRATCH_ARRAY(struct pollfd, count);
    entries[CONNECTION] = (struct pollfd){client ? jdwp_client_socket(client) : -1, POLLIN, 0};
    entries[LISTENER] = (struct pollfd){wanted->hears_all_jvms ? session->listener : -1, POLLIN, 0};
    entries[SIGNALS] = (struct pollfd){interrupt_descriptor(), POLLIN, 0};
    entries[WAKEUP] = (struct pollfd){wanted->descriptor, POLLIN, 0};
    process_list_descriptors(&session->process, wanted->program_has_keyboard, entries);
    fflush(stdout);
    if (wanted->hears_all_jvms) {
        jvms_list_descriptors(session, &entries[PARKED]);
    }
    if ((client && jdwp_client_flush(client)) ||
        (wanted->hears_all_jvms && jvms_next_in_need(session))) {
        return;
    }
    uint64_t deadline = sooner(wanted->deadline, session->process.holds_errors_until);
    if (poll(entries, count, milliseconds_until(deadline)) < 0) {
        return;
    }
    process_serve(&session->process, entries);
    if (entries[SIGNALS].revents) {
        interrupt_drain();
    }
    if (entries[CONNECTION].revents) {
        jdwp_client_pump(client, 0);
    }
    if (wanted->hears_all_jvms) {
        jvms_note_input(session, &entries[PARKED]);
    }
    if (entries[LISTENER].revents) {
        connection_accept(session);
    }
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

/* The program has the keyboard during a call, and not while vdb waits for another answer. */
void events_attend(void *context, ObjectHandle caller, uint64_t deadline) {
    Session *session = context;
    bool had_events = queue_arrivals(session, caller);
    if (caller) {
        set_queue_aside(session);
    }
    if (!had_events) {
        events_await_input(session, &(PollSet){.descriptor = -1,
                                               .deadline = deadline,
                                               .program_has_keyboard = caller != 0});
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

void events_resume(Session *session) {
    debuggee_release_objects(session->debuggee);
    debuggee_forget_stop(session->debuggee);
    held_take_suspensions(session);
    resume_all(session->debuggee);
    session->suspended = false;
}

/* The thread stays where it is, and the others go on. */
static void hold_alone(Session *session, JdwpEventSet *set, Stop *stop, bool is_reported) {
    set_aside(session, set);
    debuggee_forget_stop(session->debuggee);
    held_add(session, stop, is_reported);
    if (!is_reported) {
        session_notify(session, "Thread %zu \"%s\" waits at %s %d.",
                       session_thread_number(session, stop->thread),
                       thread_name(session->debuggee, stop->thread),
                       breakpoint_title(&(Breakpoint){.kind = stop->kind}), stop->number);
        *stop = (Stop){0};
    }
}

bool events_take_next(Session *session, ObjectHandle focus, Stop *stop) {
    invoke_settle_abandoned(session->debuggee);
    JdwpEventSet *set = next_events(session);
    if (!set) {
        return false;
    }
    if (!TRY(consider(session, set, stop))) {
        Failure failure = *last_failure();
        hold(session, set);
        fail_again(&failure);
    }
    bool has_to_wait = focus && stop->number && stop->thread != focus;
    if (stop->reason && stop->thread && (has_to_wait || session->is_non_stop)) {
        hold_alone(session, set, stop, !has_to_wait);
    } else {
        (stop->reason ? hold : release)(session, set);
    }
    return true;
}
