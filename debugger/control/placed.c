#include "debugger/control/placed.h"

#include "debugger/mirror/history.h"

static bool vm_can_test(const Debuggee *debuggee, const BreakpointSite *site) {
    return debuggee->is_vitro && site->owner->condition &&
           (site->kind == JDWP_EVENT_WATCH || site->kind == JDWP_EVENT_EXCEPTION);
}

void placed_prepare(Session *session, const BreakpointSite *site, ModifierList *modifiers) {
    const StackFrame *home = &site->owner->frame;
    bool has_home = home->thread && home->debuggee == session->debuggee;
    if (vm_can_test(session->debuggee, site)) {
        ADD_MODIFIER(modifiers, PLACED_CONDITIONS, .thread = has_home ? home->thread : 0,
                     .number = (int32_t)home->index + 1,
                     .location = has_home ? location_to_wire(home->location) : (JdwpLocation){0});
    }
}

/* The frame in which a watchpoint was set; NULL unless the event's thread still has it. */
static const StackFrame *home_frame(const Breakpoint *breakpoint, const Scope *scope) {
    const StackFrame *home = &breakpoint->frame;
    if (home->thread != scope->frame->thread) {
        return NULL;
    }
    uint32_t depth = thread_depth(scope->debuggee, home->thread);
    if (depth <= home->index) {
        return NULL;
    }
    const StackFrame *frame =
        thread_frames(scope->debuggee, home->thread, depth - 1 - home->index, 1);
    return frame->location.method->id == home->location.method->id ? frame : NULL;
}

/* No bytes mean that the condition makes no sense where the frame stands. */
static void hand_over(const BreakpointSite *site, const StackFrame *frame,
                      CompiledExpression condition) {
    if (vm_can_test(frame->debuggee, site) && !condition.needs_debugger) {
        Buffer *body = request_begin(frame->debuggee, JDWP_Vitro_PlaceCondition);
        jdwp_put_int(body, site->request.id);
        jdwp_put_id(body, frame->thread);
        jdwp_put_int(body, (int32_t)frame->index);
        jdwp_put_bytes(body, condition.length ? (const char *)condition.bytes : "",
                       condition.length);
        request_tell(frame->debuggee);
    }
}

static bool compiles_in(const BreakpointSite *site, const Scope *scope, Type accessed) {
    CompiledExpression compiled = {0};
    bool compiles =
        TRY(compiled = compile_event_condition(scope, site->owner->condition, accessed));
    hand_over(site, scope->frame, compiled);
    return compiles;
}

/* A watchpoint's condition may speak of the frame in which it was set, wherever the write is. */
static bool holds_here(const BreakpointSite *site, Scope scope, const JdwpEvent *event) {
    const Breakpoint *breakpoint = site->owner;
    Type accessed = breakpoint_is_watch(breakpoint) ? datum_from_wire(event->value).type : 0;
    Scope home = scope;
    home.frame = home_frame(breakpoint, &scope);
    if (home.frame && compiles_in(site, &home, accessed)) {
        return evaluate_boolean(&home, breakpoint->condition);
    }
    compiles_in(site, &scope, accessed);
    return evaluate_boolean(&scope, breakpoint->condition);
}

/* A condition sees the value after the access in both directions, as it does inside the VM. Going
   backward the thread stands before it, so vdb visits the next moment. */
bool placed_condition_holds(const BreakpointSite *site, Scope scope, const JdwpEvent *event) {
    Debuggee *debuggee = scope.debuggee;
    if (!debuggee->goes_backward || event->kind != JDWP_EVENT_WATCH) {
        return holds_here(site, scope, event);
    }
    const char *time = history_position(debuggee).time;
    history_go_to(debuggee, time_just_after(time));
    bool holds;
    bool finished = TRY(scope.frame = thread_frames(debuggee, event->thread, 0, 1);
                        holds = holds_here(site, scope, event));
    Failure failure = *last_failure();
    history_go_to(debuggee, time);
    if (!finished) {
        fail_again(&failure);
    }
    return holds;
}
