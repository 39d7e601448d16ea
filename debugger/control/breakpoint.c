/* The list of breakpoints. */
#include "debugger/control/breakpoint.h"

#include "debugger/control/agents.h"
#include "debugger/control/session.h"

static const struct {
    const char *title;
    const char *reason;
} kind_info[] = {
#define X(name, title, reason) [BREAK_##name] = {title, reason},
    BREAKPOINT_KINDS(X)
#undef X
};

const char *breakpoint_title(const Breakpoint *breakpoint) {
    return kind_info[breakpoint->kind].title;
}

const char *breakpoint_reason(const Breakpoint *breakpoint) {
    return kind_info[breakpoint->kind].reason;
}

bool breakpoint_is_in_code(const Breakpoint *breakpoint) {
    return breakpoint->kind <= BREAK_TRACE;
}

bool breakpoint_is_watch(const Breakpoint *breakpoint) {
    return breakpoint->kind >= BREAK_WRITE && breakpoint->kind <= BREAK_ACCESS;
}

static void discard(Session *session, Breakpoint *breakpoint) {
    breakpoint_uninstall(session, breakpoint);
    arena_release(&breakpoint->arena);
    free(breakpoint);
}

/* An expression has to make sense at one site at least. It is compiled once more from the typed
   text, so that the failure points there. */
static void expect_usable(Session *session, const Breakpoint *breakpoint, const char *condition,
                          const char *format) {
    VECTOR_EACH (site, &breakpoint->sites) {
        if (!(*site)->problem) {
            return;
        }
    }
    Scope scope = session_scope_in(session, NULL);
    if (breakpoint->sites.count > 0 && condition) {
        compile_condition(&scope, breakpoint->sites.items[0]->location, condition);
    }
    if (breakpoint->sites.count > 0 && format) {
        compile_format(&scope, breakpoint->sites.items[0]->location, format);
    }
}

static Breakpoint *copy_of(const Breakpoint *wish) {
    Breakpoint *breakpoint = allocate_zeroed(sizeof *breakpoint);
    *breakpoint = *wish;
    breakpoint->spec = spec_copy(&breakpoint->arena, &wish->spec);
    breakpoint->text = arena_text(&breakpoint->arena, wish->text ? wish->text : "");
    breakpoint->field_name = arena_text(&breakpoint->arena, wish->field_name);
    breakpoint->condition = arena_text(&breakpoint->arena, wish->condition);
    breakpoint->format = arena_text(&breakpoint->arena, wish->format);
    return breakpoint;
}

Breakpoint *breakpoint_add(Session *session, const Breakpoint *wish) {
    if (session->debuggee) {
        session_live_debuggee(session);
    }
    Breakpoint *breakpoint = copy_of(wish);
    breakpoint->enabled = true;
    breakpoint->number = session->breakpoints.last_number + 1;
    if (!TRY(breakpoint_install(session, breakpoint);
             expect_usable(session, breakpoint, wish->condition, wish->format))) {
        Failure failure = *last_failure();
        discard(session, breakpoint);
        fail_again(&failure);
    }
    session->breakpoints.last_number++;
    VECTOR_PUSH(&session->breakpoints.list, breakpoint);
    return breakpoint;
}

Breakpoint *breakpoint_add_hidden(Session *session, const Spec *place) {
    Breakpoint wish = {.kind = BREAK_CODE, .spec = *place};
    wish.thread = session_thread_number(session, session->thread);
    Breakpoints *all = &session->breakpoints;
    breakpoint_add(session, &wish);
    all->last_number--;
    all->hidden = VECTOR_POP(&all->list);
    all->hidden->number = 0;
    return all->hidden;
}

void breakpoint_delete_hidden(Session *session) {
    if (session->breakpoints.hidden) {
        discard(session, session->breakpoints.hidden);
    }
    session->breakpoints.hidden = NULL;
}

static int compare_with_number(const void *number, const void *entry) {
    int64_t difference = *(const int64_t *)number - (*(Breakpoint *const *)entry)->number;
    return (difference > 0) - (difference < 0);
}

static Breakpoint **entry_numbered(const Breakpoints *all, int64_t number) {
    return all->list.count == 0 ? NULL
                                : bsearch(&number, all->list.items, all->list.count,
                                          sizeof *all->list.items, compare_with_number);
}

Breakpoint *breakpoint_numbered(const Session *session, int64_t number) {
    Breakpoint **entry = entry_numbered(&session->breakpoints, number);
    return entry ? *entry : NULL;
}

void breakpoint_delete(Session *session, Breakpoint *breakpoint) {
    Breakpoint **entry = entry_numbered(&session->breakpoints, breakpoint->number);
    Breakpoint **last = &VECTOR_POP(&session->breakpoints.list);
    memmove(entry, entry + 1, (last - entry) * sizeof *entry);
    discard(session, breakpoint);
}

void breakpoint_set_condition(Session *session, Breakpoint *breakpoint, const char *condition) {
    if (condition) {
        expression_check(condition);
    }
    const char *before = breakpoint->condition;
    breakpoint->condition = arena_text(&breakpoint->arena, condition);
    breakpoint_rearm(session, breakpoint);
    if (!TRY(expect_usable(session, breakpoint, condition, NULL))) {
        Failure failure = *last_failure();
        breakpoint->condition = before;
        breakpoint_rearm(session, breakpoint);
        fail_again(&failure);
    }
}

void breakpoint_set_ignore_count(Session *session, Breakpoint *breakpoint, int64_t count) {
    breakpoint_disarm(session, breakpoint);
    breakpoint->ignore_count = count;
    breakpoint_arm(session, breakpoint);
}

void breakpoint_set_commands(Breakpoint *breakpoint, WordList commands) {
    breakpoint->commands = (WordList){0};
    VECTOR_EACH (command, &commands) {
        VECTOR_PUSH_IN(&breakpoint->arena, &breakpoint->commands,
                       arena_text(&breakpoint->arena, *command));
    }
}

static void reinstall(Session *session, Breakpoint *breakpoint) {
    ScratchScope scope = scratch_open();
    breakpoint_uninstall(session, breakpoint);
    if (!breakpoint->is_elsewhere && !TRY(breakpoint_install(session, breakpoint)) &&
        last_failure()->code != JDWP_ERROR_VM_DEAD) {
        session_notify(session, "Cannot set %s %d: %s", breakpoint_title(breakpoint),
                       breakpoint->number, last_failure()->message);
    }
    scratch_close(scope);
}

void breakpoints_install(Session *session) {
    agents_watch(session);
    VECTOR_EACH (entry, &session->breakpoints.list) {
        reinstall(session, *entry);
    }
}

bool breakpoint_only_prints(const Breakpoint *breakpoint) {
    return breakpoint->kind == BREAK_DPRINTF || breakpoint->kind == BREAK_TRACE;
}

bool breakpoint_is_on_one_value(const Breakpoint *breakpoint) {
    return breakpoint->kind == BREAK_PROMOTION ||
           (breakpoint_is_watch(breakpoint) && !breakpoint->field_name);
}

void breakpoints_forget_program(Session *session) {
    Breakpoints *all = &session->breakpoints;
    all->last_moment.id = 0;
    agents_forget(&all->agents);
    breakpoint_delete_hidden(session);
    for (size_t i = all->list.count; i > 0; i--) {
        Breakpoint *breakpoint = all->list.items[i - 1];
        breakpoint_uninstall(session, breakpoint);
        breakpoint->frame = (StackFrame){0};
        if (breakpoint_is_on_one_value(breakpoint) && !breakpoint->is_elsewhere) {
            breakpoint_delete(session, breakpoint);
        }
    }
}

/* Takes the user's wish from it, and nothing that belongs to its own JVM. */
static Breakpoint *add_like(Session *session, const Breakpoint *model) {
    Breakpoint wish = {.number = model->number,
                       .kind = model->kind,
                       .text = model->text,
                       .spec = model->spec,
                       .field_name = model->field_name,
                       .watched.type = model->watched.type,
                       .condition = model->condition,
                       .format = model->format,
                       .thread = model->thread,
                       .enabled = model->enabled,
                       .temporary = model->temporary,
                       .is_elsewhere = breakpoint_is_on_one_value(model)};
    Breakpoint *breakpoint = copy_of(&wish);
    VECTOR_PUSH(&session->breakpoints.list, breakpoint);
    reinstall(session, breakpoint);
    return breakpoint;
}

static bool same_words(WordList a, WordList b) {
    size_t alike = 0;
    while (alike < SMALLER(a.count, b.count) && same_text(a.items[alike], b.items[alike])) {
        alike++;
    }
    return alike == LARGER(a.count, b.count);
}

/* Requests are set again only after a change, since the events of the old ones are lost. */
static void follow(Session *session, Breakpoint *breakpoint, const Breakpoint *model) {
    breakpoint->hits = model->hits;
    breakpoint->ignore_count = model->ignore_count;
    breakpoint->ever_resolved |= model->ever_resolved;
    if (!same_words(breakpoint->commands, model->commands)) {
        breakpoint_set_commands(breakpoint, model->commands);
    }
    if (breakpoint->enabled != model->enabled ||
        !same_text(breakpoint->condition ?: "", model->condition ?: "")) {
        breakpoint->enabled = model->enabled;
        breakpoint->condition = arena_text(&breakpoint->arena, model->condition);
        TRY(breakpoint_rearm(session, breakpoint));
    }
}

void breakpoints_follow(Session *session, const Breakpoints *model) {
    Breakpoints *all = &session->breakpoints;
    for (size_t i = all->list.count; i > 0; i--) {
        if (!entry_numbered(model, all->list.items[i - 1]->number)) {
            breakpoint_delete(session, all->list.items[i - 1]);
        }
    }
    VECTOR_EACH (entry, &model->list) {
        Breakpoint *own = breakpoint_numbered(session, (*entry)->number);
        follow(session, own ? own : add_like(session, *entry), *entry);
    }
    all->last_number = model->last_number;
}

void breakpoints_free(Session *session) {
    Breakpoints *all = &session->breakpoints;
    while (all->list.count > 0) {
        discard(session, VECTOR_POP(&all->list));
    }
    VECTOR_FREE(&all->list);
    VECTOR_FREE(&all->traced_calls);
    agents_forget(&all->agents);
    table_free(&all->sites);
    class_watches_free(&all->class_watches);
}
