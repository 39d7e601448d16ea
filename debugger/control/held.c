#include "debugger/control/held.h"

#include "debugger/control/session.h"

struct HeldThread {
    ObjectHandle thread;
    bool has_news;
    Stop stop;
    Arena arena; /* of its texts */
};

static const char *copy_of(Arena *arena, const char *text) {
    return text ? arena_format(arena, "%s", text) : NULL;
}

static Stop copy_stop(Arena *arena, const Stop *stop) {
    Stop copy = *stop;
    copy.text = copy_of(arena, stop->text);
    copy.problem = copy_of(arena, stop->problem);
    copy.event.text = (JdwpBytes){0};
    copy.commands = (WordList){0};
    VECTOR_EACH (command, &stop->commands) {
        VECTOR_PUSH_IN(arena, &copy.commands, copy_of(arena, *command));
    }
    return copy;
}

void held_add(Session *session, const Stop *stop, bool is_reported) {
    HeldThread *held = allocate_zeroed(sizeof *held);
    held->thread = stop->thread;
    held->has_news = !is_reported;
    held->stop = copy_stop(&held->arena, stop);
    VECTOR_PUSH(&session->held, held);
}

bool held_contains(const Session *session, ObjectHandle thread) {
    VECTOR_EACH (held, &session->held) {
        if ((*held)->thread == thread) {
            return true;
        }
    }
    return false;
}

static void remove_at(Session *session, size_t index) {
    HeldThread **entry = &session->held.items[index];
    arena_release(&(*entry)->arena);
    free(*entry);
    memmove(entry, entry + 1, (--session->held.count - index) * sizeof *entry);
}

static void release_at(Session *session, size_t index) {
    if (!session->suspended) {
        thread_tell(session->debuggee, JDWP_ThreadReference_Resume,
                    session->held.items[index]->thread);
        debuggee_forget_stop(session->debuggee);
    }
    remove_at(session, index);
}

void held_release(Session *session, ObjectHandle thread) {
    for (size_t i = session->held.count; i-- > 0;) {
        const HeldThread *held = session->held.items[i];
        if (thread ? held->thread == thread : !held->has_news) {
            release_at(session, i);
        }
    }
}

bool held_have_news(const Session *session) {
    VECTOR_EACH (held, &session->held) {
        if ((*held)->has_news) {
            return true;
        }
    }
    return false;
}

/* Some breakpoints delete themselves as they stop. */
static bool is_withdrawn(const Session *session, const Stop *stop) {
    const Breakpoint *breakpoint = breakpoint_numbered(session, stop->number);
    return breakpoint ? !breakpoint->enabled : !stop->has_deleted_breakpoint;
}

void held_release_withdrawn(Session *session) {
    for (size_t i = session->held.count; i-- > 0;) {
        const HeldThread *held = session->held.items[i];
        if (held->has_news && is_withdrawn(session, &held->stop)) {
            release_at(session, i);
        }
    }
}

Stop held_take_news(Session *session) {
    HeldThread **held = session->held.items;
    while (!(*held)->has_news) {
        held++;
    }
    (*held)->has_news = false;
    return copy_stop(scratch(), &(*held)->stop);
}

void held_drop_suspensions(Session *session) {
    VECTOR_EACH (held, &session->held) {
        thread_tell(session->debuggee, JDWP_ThreadReference_Resume, (*held)->thread);
    }
}

void held_take_suspensions(Session *session) {
    VECTOR_EACH (held, &session->held) {
        thread_tell(session->debuggee, JDWP_ThreadReference_Suspend, (*held)->thread);
    }
}

void held_discard(Session *session) {
    while (session->held.count > 0) {
        remove_at(session, session->held.count - 1);
    }
    VECTOR_FREE(&session->held);
}
