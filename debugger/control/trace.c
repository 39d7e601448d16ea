#include "debugger/control/trace.h"

#include "debugger/mirror/scopes.h"
#include "debugger/values/value.h"

enum { INDENT = 2, DEEPEST_INDENT = 40 };

static const ValueStyle style = {.brief = true, .skips_long_strings = true};

static void report(Session *session, ObjectHandle thread, const char *arrow,
                   const BreakpointSite *site, const char *rest) {
    int open_calls = 0;
    VECTOR_EACH (call, &session->breakpoints.traced_calls) {
        open_calls += call->thread == thread;
    }
    size_t number = session_thread_number(session, thread);
    const MethodMirror *method = site->location.method;
    const char *text = scratch_format("%s%*s%s %s.%s%s\n",
                                      number > 1 ? scratch_format("[thread %zu] ", number) : "",
                                      SMALLER(open_calls * INDENT, DEEPEST_INDENT), "", arrow,
                                      method->owner->name, method->name, rest);
    process_flush(&session->process);
    session_report_output(session, "trace", text, strlen(text));
}

static void add_return_request(Session *session, BreakpointSite *site, JdwpEventKind kind,
                               JdwpModifier where) {
    ModifierList modifiers = {0};
    SCRATCH_PUSH(&modifiers, where);
    EventRequest request =
        event_request_set(session->debuggee, kind, JDWP_SUSPEND_THREAD, modifiers);
    VECTOR_PUSH_IN(&site->owner->arena, &site->returns, request);
    table_put(&session->breakpoints.sites, (uint32_t)request.id, site);
}

/* On Vitro the result is the top operand at a return instruction. Other VMs tell it only in an
   event that every method of the class then causes. */
static void await_returns(Session *session, BreakpointSite *site) {
    MethodMirror *method = site->location.method;
    if (!session->debuggee->is_vitro) {
        add_return_request(
            session, site, JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE,
            (JdwpModifier){.kind = JDWP_MODIFIER_CLASS_ONLY, .class_id = method->owner->id});
        return;
    }
    for (CodeLocation here = {method, 0}; here.bci < method_code(method).length;) {
        Bytecode instruction = instruction_at(method, here.bci);
        if (opcode_is_return(instruction.opcode)) {
            add_return_request(session, site, JDWP_EVENT_BREAKPOINT,
                               (JdwpModifier){.kind = JDWP_MODIFIER_LOCATION_ONLY,
                                              .location = location_to_wire(here)});
        }
        here.bci += instruction.length;
    }
}

/* NULL if there is none. */
static TracedCall *innermost_call(Session *session, ObjectHandle thread) {
    for (size_t i = session->breakpoints.traced_calls.count; i-- > 0;) {
        if (session->breakpoints.traced_calls.items[i].thread == thread) {
            return &session->breakpoints.traced_calls.items[i];
        }
    }
    return NULL;
}

static void remove_call(Session *session, TracedCall *call) {
    const TracedCall *last = &VECTOR_POP(&session->breakpoints.traced_calls);
    memmove(call, call + 1, (last - call) * sizeof *call);
}

static void end_call(Session *session, TracedCall *call, const char *outcome) {
    TracedCall ended = *call;
    remove_call(session, call);
    report(session, ended.thread, "<-", ended.site, outcome);
}

/* A call that is gone, although it has not returned, is noticed at the thread's next event. */
static void end_calls_from(Session *session, ObjectHandle thread, uint32_t depth) {
    for (TracedCall *call; (call = innermost_call(session, thread)) && call->depth >= depth;) {
        end_call(session, call, " did not return");
    }
}

/* A method that starts with a loop comes back to its start. */
static bool is_loop_head(CodeLocation start) {
    for (uint32_t bci = start.bci; bci < method_code(start.method).length;) {
        Bytecode instruction = instruction_at(start.method, bci);
        if (instruction.target == start.bci) {
            return true;
        }
        bci += instruction.length;
    }
    return false;
}

static const char *arguments_text(const StackFrame *frame) {
    Buffer *text = scratch_buffer();
    VariableList variables = location_listed_variables(frame->location);
    VECTOR_EACH (variable, &variables) {
        Datum value;
        if (variable_is_argument(frame->location.method, variable) &&
            TRY(value = frame_read(frame, variable->slot, type_of_letter(*variable->descriptor)))) {
            buffer_format(text, "%s%s=%s", text->length ? ", " : "", variable->name,
                          value_text(frame->debuggee, value, style));
        }
    }
    return scratch_format(" (%s)", buffer_text(text));
}

static bool is_at_return(CodeLocation location) {
    return opcode_is_return(instruction_at(location.method, location.bci).opcode);
}

void trace_call(Session *session, BreakpointSite *site, const JdwpEvent *event) {
    uint32_t depth = thread_depth(session->debuggee, event->thread);
    const TracedCall *open = innermost_call(session, event->thread);
    if (open && open->site == site && open->depth == depth && is_loop_head(site->location)) {
        site->owner->hits--;
        return;
    }
    end_calls_from(session, event->thread, depth);
    StackFrame frame = thread_frame(session->debuggee, event->thread, 0);
    report(session, event->thread, "->", site, arguments_text(&frame));
    if (is_at_return(site->location)) {
        report(session, event->thread, "<-", site, ""); /* the method is empty */
        return;
    }
    VECTOR_PUSH(&session->breakpoints.traced_calls, (TracedCall){site, event->thread, depth});
    if (site->returns.count == 0) {
        await_returns(session, site);
    }
}

static const char *outcome_text(Debuggee *debuggee, const BreakpointSite *site,
                                const JdwpEvent *event) {
    Type type = type_of_letter(*descriptor_result(site->location.method->descriptor));
    if (type == TYPE_VOID) {
        return "";
    }
    Datum result = event->kind == JDWP_EVENT_BREAKPOINT
                       ? frame_top_operand(thread_frames(debuggee, event->thread, 0, 1), type)
                       : datum_from_wire(event->value);
    return scratch_format(" = %s", value_text(debuggee, result, style));
}

static bool has_open_call(const Session *session, const BreakpointSite *site) {
    VECTOR_EACH (call, &session->breakpoints.traced_calls) {
        if (call->site == site) {
            return true;
        }
    }
    return false;
}

bool trace_takes_return(Session *session, BreakpointSite *site, const JdwpEvent *event) {
    if (event->request == site->request.id) {
        return false;
    }
    if (event->location.method != site->location.method->id) {
        return true;
    }
    uint32_t depth = thread_depth(session->debuggee, event->thread);
    end_calls_from(session, event->thread, depth + 1);
    TracedCall *call = innermost_call(session, event->thread);
    if (call && call->site == site && call->depth == depth) {
        end_call(session, call, outcome_text(session->debuggee, site, event));
    }
    /* The calls that a condition refuses are to cost no round trip. */
    if (site->owner->condition && !has_open_call(session, site)) {
        trace_forget(session, site);
    }
    return true;
}

void trace_forget(Session *session, BreakpointSite *site) {
    while (site->returns.count > 0) {
        table_remove(&session->breakpoints.sites, (uint32_t)VECTOR_LAST(&site->returns).id);
        event_request_clear(session->debuggee, &VECTOR_POP(&site->returns));
    }
    for (size_t i = session->breakpoints.traced_calls.count; i-- > 0;) {
        if (session->breakpoints.traced_calls.items[i].site == site) {
            remove_call(session, &session->breakpoints.traced_calls.items[i]);
        }
    }
}
