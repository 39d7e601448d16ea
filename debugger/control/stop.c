#include "debugger/control/stop.h"

#include "debugger/control/placed.h"
#include "debugger/control/trace.h"
#include "debugger/mirror/names.h"

static bool is_library_location(Debuggee *debuggee, JdwpLocation location) {
    CodeLocation place = location_from_wire(debuggee, location);
    return place.method && place.method->owner->is_library;
}

/* Standard JDWP reports a write beforehand. Making it here changes nothing for the program, and
   lets the condition and the user see the new value. */
static JdwpEvent as_watch_event(Debuggee *debuggee, const BreakpointSite *site, JdwpEvent event) {
    ObjectHandle object = event.object.bits;
    Datum present = object ? object_read(debuggee, object, site->field) : static_read(site->field);
    event.old_value = datum_to_wire(present);
    if (event.kind == JDWP_EVENT_FIELD_ACCESS) {
        event.flag = JDWP_ACCESS_READ;
        event.value = event.old_value;
        return event;
    }
    event.flag = JDWP_ACCESS_WRITE;
    Datum next = datum_from_wire(event.value);
    TRY(object ? object_write(debuggee, object, site->field, next)
               : static_write(site->field, next));
    return event;
}

/* The tests that the VM's filters cannot make. */
static bool is_wanted(Session *session, const BreakpointSite *site, const JdwpEvent *event) {
    const Breakpoint *breakpoint = site->owner;
    Debuggee *debuggee = session->debuggee;
    if (breakpoint->thread && session_thread_number(session, event->thread) != breakpoint->thread) {
        return false;
    }
    switch (breakpoint->kind) {
    case BREAK_WRITE:
        return event->kind == JDWP_EVENT_WATCH || event->value.bits != event->old_value.bits;
    case BREAK_THROW: /* The library's dealings with itself count only if their class is named. */
        return site->class || !is_library_location(debuggee, event->location) ||
               !is_library_location(debuggee, event->catch_location);
    case BREAK_LOAD:
        return strchr(breakpoint->text, '*') ||
               class_name_matches(
                   class_by_id(debuggee, (ClassKind)event->type_tag, event->class_id)->name,
                   breakpoint->text);
    case BREAK_COLLECTION:
        return !*breakpoint->text || same_text(breakpoint->text, event->flag ? "full" : "minor");
    default:
        return true;
    }
}

static void set_variable(Session *session, const char *name, JdwpValue value) {
    variable_set(session->variables, variable_index(session->variables, name),
                 &(Result){.value = datum_from_wire(value)});
}

static Scope scope_of(Session *session, const JdwpEvent *event) {
    Scope scope = session_scope_in(session, thread_frames(session->debuggee, event->thread, 0, 1));
    scope.exception = event->kind == JDWP_EVENT_EXCEPTION ? event->object.bits : 0;
    return scope;
}

static bool condition_holds(Session *session, const BreakpointSite *site, const JdwpEvent *event) {
    const Breakpoint *breakpoint = site->owner;
    if (site->problem) {
        fail("%s", site->problem);
    }
    if (!breakpoint->condition || site->vm_evaluates) {
        return true;
    }
    Scope scope = scope_of(session, event);
    return site->location.method ? compiled_test(&scope, &site->condition)
                                 : placed_condition_holds(site, scope, event);
}

static void print_message(Session *session, const BreakpointSite *site, const JdwpEvent *event) {
    Buffer *text = scratch_buffer();
    if (event->kind == JDWP_EVENT_MESSAGE) {
        buffer_append(text, event->text.bytes, event->text.length);
    } else {
        Scope scope = scope_of(session, event);
        compiled_print(&scope, &site->format, text);
    }
    process_flush(&session->process);
    session_report_output(session, "dprintf", buffer_text(text), text->length);
}

/* Fails if an expression does. */
static bool should_stop(Session *session, BreakpointSite *site, const JdwpEvent *event,
                        Verdict verdict) {
    Breakpoint *breakpoint = site->owner;
    breakpoint_count_skipped(session, breakpoint);
    if (verdict.failure) {
        fail("%s", verdict.failure);
    }
    if (!verdict.held && !condition_holds(session, site, event)) {
        return false;
    }
    breakpoint->hits++;
    if (breakpoint->ignore_count > 0) {
        breakpoint->ignore_count--;
        return false;
    }
    if (breakpoint->format) {
        print_message(session, site, event);
    } else if (breakpoint->kind == BREAK_TRACE) {
        trace_call(session, site, event);
    }
    return !breakpoint->format && breakpoint->kind != BREAK_TRACE;
}

static void record(const Breakpoint *breakpoint, const JdwpEvent *event, const char *problem,
                   Stop *stop) {
    if (!stop->number) {
        stop->reason = breakpoint_reason(breakpoint);
        stop->number = breakpoint->number;
        stop->kind = breakpoint->kind;
        stop->text = scratch_text(breakpoint->text);
        stop->temporary = breakpoint->temporary;
        stop->at_offset = breakpoint->spec.method && breakpoint->spec.offset >= 0;
        stop->on_any_object = breakpoint->field_name != NULL;
        stop->event = *event;
    }
    stop->thread = event->thread;
    stop->problem = stop->problem ? stop->problem : problem;
    for (size_t i = 0; i < breakpoint->commands.count && !problem; i++) {
        SCRATCH_PUSH(&stop->commands, scratch_text(breakpoint->commands.items[i]));
    }
}

/* The bytecode knows a boolean, byte, char or short in a slot only as an int. */
static void restore_type(const Breakpoint *breakpoint, JdwpValue *value) {
    Type type = breakpoint->watched.type;
    if (value->tag == JDWP_TAG_INT && type >= TYPE_BOOLEAN && type < TYPE_INT) {
        value->tag = (uint8_t)type_info[type].letter;
    }
}

void stop_consider_hit(Session *session, BreakpointSite *site, const JdwpEvent *reported,
                       Stop *stop) {
    Breakpoint *breakpoint = site->owner;
    JdwpEvent event = *reported;
    if (breakpoint->kind == BREAK_TRACE && trace_takes_return(session, site, &event)) {
        return;
    }
    if (event.kind == JDWP_EVENT_MESSAGE && event.flag != JDWP_MESSAGE_PRINTED) {
        bool held = event.flag == JDWP_MESSAGE_HELD;
        breakpoint->verdict =
            (Verdict){held, held ? NULL : scratch_copy(event.text.bytes, event.text.length)};
        return;
    }
    Verdict verdict = breakpoint->verdict;
    breakpoint->verdict = (Verdict){0};
    if (event.kind == JDWP_EVENT_WATCH && event.flag == JDWP_ACCESS_SCOPE_ENDED) {
        record(breakpoint, &event, NULL, stop);
        stop->reason = stop->number == breakpoint->number ? "watchpoint-scope" : stop->reason;
        stop->has_deleted_breakpoint = true;
        breakpoint_delete(session, breakpoint);
        return;
    }
    if (event.kind == JDWP_EVENT_FIELD_ACCESS || event.kind == JDWP_EVENT_FIELD_MODIFICATION) {
        event = as_watch_event(session->debuggee, site, event);
    }
    if (!is_wanted(session, site, &event)) {
        return;
    }
    if (breakpoint_is_watch(breakpoint)) {
        restore_type(breakpoint, &event.old_value);
        restore_type(breakpoint, &event.value);
        set_variable(session, "old", event.old_value);
        set_variable(session, "new", event.value);
    }
    bool stops = true;
    bool evaluated = TRY(stops = should_stop(session, site, &event, verdict));
    if (evaluated && !stops) {
        return;
    }
    record(breakpoint, &event, evaluated ? NULL : scratch_text(last_failure()->message), stop);
    if (breakpoint->temporary || breakpoint->kind == BREAK_PROMOTION) {
        stop->has_deleted_breakpoint = true;
        breakpoint_delete(session, breakpoint);
    }
}
