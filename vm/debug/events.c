#include "vm/debug/events.h"

#include <string.h>

#include "protocol/jdwp/codec.h"
#include "vm/debug/back_end/hits.h"
#include "vm/debug/back_end/run.h"
#include "vm/debug/bodies.h"
#include "vm/debug/connection.h"
#include "vm/debug/ids.h"
#include "vm/debug/invoke.h"
#include "vm/debug/values.h"

bool events_first_is_due;

JdwpLocation events_location(const FrameCursor *frame) {
    Method *method = frame->method;
    if (!method) {
        return (JdwpLocation){0};
    }
    return (JdwpLocation){ids_type_tag(method->holder), ids_of_class(method->holder),
                          frame->body && body_has_changed(frame->body) ? 0 : ids_of_method(method),
                          frame->body ? LARGER(frame->bci, 0) : -1};
}

static JdwpValue held_value(Type type, Value value) {
    if (type == TYPE_REFERENCE) {
        value.object = handle_get(value.handle);
    }
    return ids_typed_value(type ? type : TYPE_VOID, value);
}

/* Gives ids to just those parts that the kind's layout sends. */
static JdwpEvent describe(const Occurrence *occurrence, const Request *request, Arena *arena) {
    const char *layout = jdwp_event_info(request->kind).layout;
    Class *class = occurrence->field ? occurrence->field->holder : occurrence->class;
    JdwpEvent event = {.kind = request->kind,
                       .request = request->id,
                       .field = ids_of_field(occurrence->field),
                       .flag = occurrence->flag,
                       .number = occurrence->number,
                       .amount = occurrence->amount,
                       .second_amount = occurrence->second_amount};
    if (strchr(layout, 't') && threads_record(occurrence->thread)) {
        event.thread = ids_of_object(occurrence->thread->object);
    }
    if (strchr(layout, 'L')) {
        event.location = events_location(&occurrence->frame);
    }
    if (strchr(layout, 'K') && occurrence->catcher) {
        Body *body = occurrence->catcher;
        event.catch_location = events_location(
            &(FrameCursor){.method = body->method, .body = body, .bci = occurrence->handler});
    }
    if (strchr(layout, 'C')) {
        event.type_tag = ids_type_tag(class);
        event.class_id = ids_of_class(class);
    }
    if (strchr(layout, 's')) {
        event.text =
            values_wire_text(arena, class ? values_signature(arena, class) : occurrence->signature);
    }
    if (strchr(layout, 'T')) {
        event.object = ids_value(handle_get(occurrence->object));
    }
    if (strchr(layout, 'v')) {
        event.value = held_value(occurrence->type, occurrence->value);
    }
    if (strchr(layout, 'w')) {
        event.old_value = held_value(occurrence->type, occurrence->old_value);
    }
    return event;
}

static JdwpEvent as_message(JdwpEvent event, uint8_t kind, const char *text) {
    event.kind = JDWP_EVENT_MESSAGE;
    event.flag = kind;
    event.text = text_bytes(text);
    return event;
}

typedef VECTOR(JdwpEvent) Events;

static Events describe_all(const Occurrence *occurrence, const Matches *matches, Arena *arena) {
    Events events = {0};
    VECTOR_EACH (match, matches) {
        JdwpEvent event = describe(occurrence, match->request, arena);
        if (match->failure) {
            VECTOR_PUSH(&events, as_message(event, JDWP_MESSAGE_FAILED, match->failure));
        } else if (match->was_tested) {
            VECTOR_PUSH(&events, as_message(event, JDWP_MESSAGE_HELD, ""));
        }
        VECTOR_PUSH(&events, match->printed
                                 ? as_message(event, JDWP_MESSAGE_PRINTED, match->printed)
                                 : event);
    }
    return events;
}

static void queue(const Occurrence *occurrence, const Matches *matches, JdwpSuspendPolicy policy) {
    AUTO_RELEASE Arena arena = {0};
    Events events = describe_all(occurrence, matches, &arena);
    debug_listener->events(debug_listener, policy, events.items, events.count);
    VECTOR_FREE(&events);
}

static void free_match(Match *match) {
    free(match->printed);
    free(match->failure);
    if (!match->request->id) {
        free(match->request);
    }
}

void events_discard(Matches *matches) {
    VECTOR_EACH (match, matches) {
        free_match(match);
    }
    VECTOR_FREE(matches);
}

void events_add_automatic(Matches *matches, JdwpEventKind kind, JdwpSuspendPolicy policy) {
    Request *request = allocate_zeroed(sizeof *request);
    *request = (Request){.kind = kind, .policy = policy};
    VECTOR_PUSH(matches, (Match){.request = request});
}

/* Drops what was cleared while the thread waited for the lock, removes what has been counted out,
   and returns the strongest policy of the rest. */
static JdwpSuspendPolicy settle(Matches *matches) {
    JdwpSuspendPolicy policy = JDWP_SUSPEND_NONE;
    size_t kept = 0;
    VECTOR_EACH (match, matches) {
        Request *request = match->request;
        if (!debug_listener || request->is_removed) {
            free_match(match);
            continue;
        }
        if (request->is_over) {
            requests_remove(request);
        }
        policy = LARGER(policy, match->failure ? JDWP_SUSPEND_ALL : request->policy);
        matches->items[kept++] = *match;
    }
    matches->count = kept;
    return policy;
}

bool events_encode(const Occurrence *occurrence, Matches *matches, Buffer *out) {
    AUTO_RELEASE Arena arena = {0};
    settle(matches);
    Events events = describe_all(occurrence, matches, &arena);
    jdwp_put_int(out, (int32_t)events.count);
    VECTOR_EACH (event, &events) {
        jdwp_put_event(out, event);
    }
    VECTOR_FREE(&events);
    bool has_any = matches->count;
    events_discard(matches);
    return has_any;
}

/* What can be done of the policy that the requests ask for. `record` may be NULL. */
static JdwpSuspendPolicy feasible_policy(JdwpSuspendPolicy wanted, JdwpEventKind kind,
                                         const DebugThread *record) {
    /* An unloading belongs to no thread. It is reported by whichever has caused the collection. */
    if (wanted == JDWP_SUSPEND_NONE || kind == JDWP_EVENT_CLASS_UNLOAD) {
        return JDWP_SUSPEND_NONE;
    }
    if (!record) {
        /* There is no thread to stop, and only a class's preparation is worth stopping the rest. */
        return kind == JDWP_EVENT_CLASS_PREPARE ? JDWP_SUSPEND_ALL : JDWP_SUSPEND_NONE;
    }
    /* A class that is prepared during PopFrames must be told of, but that command is waiting. */
    return record->state == STATE_POPPING ? JDWP_SUSPEND_NONE : wanted;
}

/* Returns whether the thread has been suspended. */
static bool send_locked(const Occurrence *occurrence, Matches *matches) {
    DebugThread *record = threads_record(occurrence->thread);
    JdwpSuspendPolicy wanted = settle(matches);
    if (!matches->count) {
        return false;
    }
    JdwpSuspendPolicy policy = feasible_policy(wanted, matches->items[0].request->kind, record);
    if (policy != JDWP_SUSPEND_NONE) {
        threads_suspend(policy == JDWP_SUSPEND_ALL ? NULL : record);
    }
    queue(occurrence, matches, policy);
    if (!matches->items[0].request->id && events_first_is_due) {
        events_first_is_due = false;
        debug_wake();
    }
    return record && policy != JDWP_SUSPEND_NONE;
}

void events_report(Occurrence *occurrence, Matches *matches) {
    if (!matches->count) {
        return;
    }
    Thread *thread = occurrence->thread;
    DebugThread *record = threads_record(thread);
    if (matches->items[0].request->kind == JDWP_EVENT_EXCEPTION) {
        occurrence_find_catch(occurrence);
    }
    if (UNLIKELY(run_requests == BACK_END_NOTE)) {
        hits_add_events(occurrence, matches);
        return;
    }
    debug_lock(thread);
    bool is_suspended = send_locked(occurrence, matches);
    events_discard(matches);
    if (is_suspended) {
        threads_change_state(record, STATE_IN_PROGRAM, STATE_AT_EVENT);
        threads_apply(record); /* it may have to give way */
        record->readers--;
    }
    debug_unlock_and_flush(thread);
    if (is_suspended) {
        invoke_serve(record);
        record->readers++;
    }
}

void events_report_swap(Thread *thread, Class *const *classes, size_t count) {
    AUTO_RELEASE Arena arena = {0};
    VECTOR(JdwpEvent) events = {0};
    EACH_REQUEST(request, requests_of(JDWP_EVENT_REDEFINITION)) {
        for (size_t i = 0; i < count; i++) {
            Occurrence occurrence = {.thread = thread, .class = classes[i]};
            VECTOR_PUSH_IN(&arena, &events, describe(&occurrence, request, &arena));
        }
    }
    DebugThread *record = threads_record(thread);
    if (record) {
        threads_suspend(record);
        threads_change_state(record, STATE_IN_PROGRAM, STATE_AT_EVENT);
    }
    debug_listener->events(debug_listener, JDWP_SUSPEND_ALL, events.items, events.count);
    debug_unlock_and_flush(thread);
    if (record) {
        invoke_serve(record);
    }
}

void events_post(Occurrence *occurrence, JdwpEventKind kind) {
    Matches matches = {0};
    filters_match_all(requests_of(kind), kind, occurrence, &matches);
    events_report(occurrence, &matches);
}
