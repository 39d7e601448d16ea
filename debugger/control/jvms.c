#include "debugger/control/jvms.h"

#include "debugger/mirror/debuggee.h"

/* The fields of a Session that belong to one JVM. */
#define JVM_FIELDS(X) \
    X(debuggee)       \
    X(jvm_number)     \
    X(saw_death)      \
    X(suspended)      \
    X(queue)          \
    X(held)           \
    X(handovers)      \
    X(goal)           \
    X(breakpoints)    \
    X(threads)        \
    X(thread_numbers) \
    X(thread)         \
    X(frame_index)    \
    X(stopped_by)     \
    X(exception)

struct ParkedJvm {
#define X(field) __typeof__(((Session *)NULL)->field) field;
    JVM_FIELDS(X)
#undef X
    bool has_input;
};

void jvms_free_current(Session *session) {
    breakpoints_free(session);
    VECTOR_FREE(&session->queue);
    VECTOR_FREE(&session->threads);
    table_free(&session->thread_numbers);
    VECTOR_FREE(&session->goal.places);
}

static void exchange(Session *session, ParkedJvm *jvm) {
    ParkedJvm incoming = *jvm;
#define X(field)                 \
    jvm->field = session->field; \
    session->field = incoming.field;
    JVM_FIELDS(X)
#undef X
}

/* The JVM that is parked goes to the end of the list, so that all get their turns. */
static void switch_to(Session *session, ParkedJvm *jvm) {
    exchange(session, jvm);
    jvm->has_input = false;
    VECTOR_PUSH(&session->parked, jvm);
    breakpoints_follow(session, &jvm->breakpoints);
    if (!jvm->debuggee) {
        exchange(session, jvm);
        jvms_free_current(session);
        exchange(session, jvm);
        free(VECTOR_POP(&session->parked));
    }
}

/* An ignore count that the JVM has kept by itself is shared from now on, so vdb takes it back. */
void jvms_make_room(Session *session) {
    if (!session->debuggee) {
        return;
    }
    ParkedJvm *place = allocate_zeroed(sizeof *place);
    VECTOR_PUSH(&session->parked, place);
    VECTOR_EACH (entry, &session->breakpoints.list) {
        Breakpoint *breakpoint = *entry;
        if (breakpoint->sites.count > 0 && breakpoint->sites.items[0]->vm_skips) {
            TRY(breakpoint_rearm(session, breakpoint));
        }
    }
    switch_to(session, VECTOR_POP(&session->parked));
    place->has_input = true;
}

void jvms_switch(Session *session, int number) {
    VECTOR_EACH (entry, &session->parked) {
        ParkedJvm *jvm = *entry;
        if (jvm->jvm_number == number) {
            ParkedJvm **last = &VECTOR_POP(&session->parked);
            memmove(entry, entry + 1, (last - entry) * sizeof *entry);
            switch_to(session, jvm);
            return;
        }
    }
}

static int compare_numbers(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

JvmNumbers jvms_list(const Session *session) {
    JvmNumbers list = {0};
    if (session->debuggee) {
        SCRATCH_PUSH(&list, session->jvm_number);
    }
    VECTOR_EACH (jvm, &session->parked) {
        SCRATCH_PUSH(&list, (*jvm)->jvm_number);
    }
    if (list.count > 1) {
        qsort(list.items, list.count, sizeof *list.items, compare_numbers);
    }
    return list;
}

void jvms_each(Session *session, void (*action)(Session *)) {
    int first = session->jvm_number;
    JvmNumbers list = jvms_list(session);
    VECTOR_EACH (number, &list) {
        jvms_switch(session, *number);
        TRY(action(session));
    }
    jvms_switch(session, first);
}

/* An object's id means another object in another JVM. */
bool jvms_show_current(Session *session) {
    bool has_left_one = false;
    VECTOR_EACH (jvm, &session->parked) {
        has_left_one |= (*jvm)->jvm_number == session->shown_jvm;
    }
    if (has_left_one) {
        variables_forget_objects(session->variables);
    }
    session->shown_jvm = session->jvm_number;
    return has_left_one;
}

void jvms_list_descriptors(const Session *session, struct pollfd *entries) {
    VECTOR_EACH (jvm, &session->parked) {
        JdwpClient *client = (*jvm)->debuggee->client;
        (*jvm)->has_input |= jdwp_client_flush(client);
        *entries++ = (struct pollfd){jdwp_client_socket(client), POLLIN, 0};
    }
}

void jvms_note_input(Session *session, const struct pollfd *entries) {
    VECTOR_EACH (jvm, &session->parked) {
        (*jvm)->has_input |= entries++->revents != 0;
    }
}

int jvms_next_in_need(const Session *session) {
    VECTOR_EACH (jvm, &session->parked) {
        if ((*jvm)->has_input || (*jvm)->suspended || !session->debuggee) {
            return (*jvm)->jvm_number;
        }
    }
    return 0;
}
