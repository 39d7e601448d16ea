/* Turns a breakpoint's sites into event requests. As much of the filtering as the VM can do is left
   to it, since every event costs a round trip. */
#include "debugger/control/placed.h"
#include "debugger/control/trace.h"

static CompiledExpression kept(Breakpoint *breakpoint, CompiledExpression compiled) {
    compiled.bytes = arena_copy(&breakpoint->arena, compiled.bytes, compiled.length);
    return compiled;
}

static void compile_expressions(Session *session, BreakpointSite *site) {
    Breakpoint *breakpoint = site->owner;
    Scope scope = session_scope_in(session, NULL);
    if (breakpoint->condition) {
        site->condition =
            kept(breakpoint, compile_condition(&scope, site->location, breakpoint->condition));
    }
    if (breakpoint->format) {
        site->format = kept(breakpoint, compile_format(&scope, site->location, breakpoint->format));
    }
}

static void compile_at(Session *session, BreakpointSite *site) {
    site->condition = site->format = (CompiledExpression){0};
    site->problem = NULL;
    site->is_compiled = true;
    if (site->location.method && !TRY(compile_expressions(session, site))) {
        site->problem = arena_text(&site->owner->arena, last_failure()->message);
    }
    site->vm_evaluates = session->debuggee->is_vitro && site->location.method && !site->problem &&
                         !site->condition.needs_debugger && !site->format.needs_debugger;
}

void watch_add_subject(const Breakpoint *breakpoint, const FieldMirror *field,
                       ModifierList *modifiers) {
    const Lvalue *watched = &breakpoint->watched;
    if (field) {
        ADD_MODIFIER(modifiers, FIELD_ONLY, .class_id = field->owner->id, .field = field->id);
        if (watched->object) {
            ADD_MODIFIER(modifiers, INSTANCE_ONLY, .object = watched->object);
        }
    } else if (watched->kind == LVALUE_ELEMENT) {
        ADD_MODIFIER(modifiers, ELEMENT_ONLY, .object = watched->object, .number = watched->index);
    } else {
        const StackFrame *frame = &breakpoint->frame;
        ADD_MODIFIER(modifiers, LOCAL_ONLY, .thread = frame->thread,
                     .second_number = watched->index,
                     .number = thread_depth(frame->debuggee, frame->thread) - 1 - frame->index);
    }
}

static void add_watched(const BreakpointSite *site, ModifierList *modifiers) {
    const Breakpoint *breakpoint = site->owner;
    watch_add_subject(breakpoint, site->field, modifiers);
    if (site->kind == JDWP_EVENT_WATCH) {
        ADD_MODIFIER(modifiers, ACCESS,
                     .flag = breakpoint->kind == BREAK_WRITE ? JDWP_ACCESS_CHANGE
                             : breakpoint->kind == BREAK_READ
                                 ? JDWP_ACCESS_READ
                                 : JDWP_ACCESS_READ | JDWP_ACCESS_WRITE);
    }
}

static void add_subject(const BreakpointSite *site, ModifierList *modifiers) {
    const Breakpoint *breakpoint = site->owner;
    if (site->kind == JDWP_EVENT_BREAKPOINT) {
        ADD_MODIFIER(modifiers, LOCATION_ONLY, .location = location_to_wire(site->location));
    } else if (site->kind == JDWP_EVENT_EXCEPTION) {
        ADD_MODIFIER(modifiers, EXCEPTION_ONLY, .class_id = site->class ? site->class->id : 0,
                     .flag = breakpoint->kind == BREAK_THROW, .second_flag = true);
    } else if (site->kind == JDWP_EVENT_CLASS_PREPARE) {
        const char *typed = breakpoint->text;
        ADD_MODIFIER(modifiers, CLASS_MATCH,
                     .text = text_bytes(strchr(typed, '*')
                                            ? typed
                                            : scratch_format("*%s", after_last(typed, '.'))));
    } else if (site->kind == JDWP_EVENT_PROMOTION) {
        ADD_MODIFIER(modifiers, INSTANCE_ONLY, .object = breakpoint->watched.object);
    } else if (site->kind != JDWP_EVENT_COLLECTION) {
        add_watched(site, modifiers);
    }
}

static JdwpBytes bytes_of(const CompiledExpression *compiled) {
    return (JdwpBytes){(const char *)compiled->bytes, compiled->length};
}

static void add_vm_filters(Session *session, BreakpointSite *site, ModifierList *modifiers) {
    const Breakpoint *breakpoint = site->owner;
    if (breakpoint->condition) {
        ADD_MODIFIER(modifiers, CONDITION, .text = bytes_of(&site->condition));
    }
    /* Several sites, or JVMs, share one count, which the VM cannot keep. */
    if (breakpoint->ignore_count > 0 && breakpoint->sites.count == 1 &&
        session->parked.count == 0 && !breakpoint->thread) {
        site->vm_skips = breakpoint->ignore_count;
        ADD_MODIFIER(modifiers, SKIP, .number = (int32_t)site->vm_skips);
        if (!session->breakpoints.last_moment.id) {
            session->breakpoints.last_moment = event_request_set(
                session->debuggee, JDWP_EVENT_VM_DEATH, JDWP_SUSPEND_ALL, (ModifierList){0});
        }
    }
    if (breakpoint->format) {
        ADD_MODIFIER(modifiers, PRINT, .text = bytes_of(&site->format));
    }
}

/* An event that may well not stop the program holds only its own thread. Even a dprintf does that,
   so that its text keeps its place among the program's output. */
static JdwpSuspendPolicy policy_for(const Session *session, const BreakpointSite *site) {
    const Breakpoint *breakpoint = site->owner;
    bool passes_by = breakpoint_only_prints(breakpoint) ||
                     (breakpoint->condition && !site->vm_evaluates) ||
                     breakpoint->ignore_count > site->vm_skips;
    return passes_by || session->is_non_stop ? JDWP_SUSPEND_THREAD : JDWP_SUSPEND_ALL;
}

static void arm_site(Session *session, BreakpointSite *site) {
    size_t thread = site->owner->thread;
    ModifierList modifiers = {0};
    add_subject(site, &modifiers);
    if (thread && thread <= session->threads.count) {
        ADD_MODIFIER(&modifiers, THREAD_ONLY, .thread = session->threads.items[thread - 1]);
    }
    if (site->vm_evaluates) {
        add_vm_filters(session, site, &modifiers);
    }
    placed_prepare(session, site, &modifiers);
    if (!TRY(site->request = event_request_set(session->debuggee, site->kind,
                                               policy_for(session, site), modifiers))) {
        /* Replaced code is freed once its last frame has ended. */
        if (site->location.method && method_is_obsolete(site->location.method)) {
            return;
        }
        fail_again(last_failure());
    }
    table_put(&session->breakpoints.sites, (uint32_t)site->request.id, site);
}

void breakpoint_count_skipped(Session *session, Breakpoint *breakpoint) {
    VECTOR_EACH (entry, &breakpoint->sites) {
        BreakpointSite *site = *entry;
        if (session->debuggee && site->skips_counted < site->vm_skips) {
            jdwp_put_int(request_begin(session->debuggee, JDWP_Vitro_RequestHits),
                         site->request.id);
            JdwpPacket reply = request_exchange(session->debuggee);
            int64_t hits = reply.error ? site->skips_counted : jdwp_read_long(&reply.body);
            int64_t skipped = SMALLER(hits, site->vm_skips) - site->skips_counted;
            site->skips_counted += skipped;
            breakpoint->hits += skipped;
            breakpoint->ignore_count -= skipped;
        }
    }
}

void site_disarm(Session *session, BreakpointSite *site) {
    if (site->request.id) {
        table_remove(&session->breakpoints.sites, (uint32_t)site->request.id);
        event_request_clear(session->debuggee, &site->request);
    }
    trace_forget(session, site);
    site->vm_skips = site->skips_counted = 0;
    site->is_compiled = false;
}

void breakpoint_disarm(Session *session, Breakpoint *breakpoint) {
    breakpoint_count_skipped(session, breakpoint);
    VECTOR_EACH (site, &breakpoint->sites) {
        site_disarm(session, *site);
    }
}

/* A condition that names a lambda's parameter makes no sense in the line around it: such sites
   rest, as long as it does make sense at another. */
void breakpoint_arm(Session *session, Breakpoint *breakpoint) {
    bool compiles_somewhere = false;
    VECTOR_EACH (site, &breakpoint->sites) {
        if (!(*site)->is_compiled) {
            compile_at(session, *site);
        }
        compiles_somewhere |= !(*site)->problem;
    }
    if (session->debuggee && session->debuggee->goes_backward &&
        breakpoint_only_prints(breakpoint)) {
        return;
    }
    VECTOR_EACH (entry, &breakpoint->sites) {
        BreakpointSite *site = *entry;
        if (breakpoint->enabled && site->enabled && !site->request.id &&
            !(site->problem && compiles_somewhere)) {
            arm_site(session, site);
        }
    }
}

void breakpoint_rearm(Session *session, Breakpoint *breakpoint) {
    breakpoint_disarm(session, breakpoint);
    breakpoint_arm(session, breakpoint);
}
