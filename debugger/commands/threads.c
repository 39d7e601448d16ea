/* Commands about threads and the locks between them. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/support/interrupt.h"

static int32_t status_of(Debuggee *debuggee, ObjectHandle thread) {
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_Status, thread);
    return jdwp_read_int(&reply);
}

static const char *state_name(int32_t status) {
    static const char *const names[] = {"ended", "running", "sleeping", "blocked", "waiting"};
    return (uint32_t)status < COUNT_OF(names) ? names[status] : "new";
}

void do_info_threads(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    ThreadList threads = session_threads(session);
    cJSON *list = put_list(result, "threads");
    VECTOR_EACH (thread, &threads) {
        cJSON *entry = append_object(list);
        describe_thread(entry, session, *thread);
        put_integer(entry, "id", (int64_t)*thread);
        put_string(entry, "state", state_name(status_of(session->debuggee, *thread)));
        put_flag(entry, "selected", *thread == session->thread);
        StackFrame top;
        if (TRY(top = thread_frame(session->debuggee, *thread, 0))) {
            describe_frame(put_object(entry, "frame"), &top);
        }
    }
}

void do_thread(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    session_debuggee(session);
    if (*arguments) {
        ObjectHandle thread = session_take_thread(session, &arguments);
        expect_end(arguments);
        session_select(session, thread, 0);
    }
    if (!session->thread) {
        fail("No thread is selected.");
    }
    describe_thread(put_object(result, "thread"), session, session->thread);
    if (session_frame_if_any(session)) {
        do_frame(shell, "", result);
    }
}

static ThreadList take_threads(Session *session, const char **cursor) {
    if (take_keyword(cursor, "all")) {
        return session_threads(session);
    }
    ThreadList threads = {0};
    while (**cursor >= '0' && **cursor <= '9') {
        SCRATCH_PUSH(&threads, session_take_thread(session, cursor));
    }
    if (threads.count == 0) {
        fail_at(*cursor, "Expected \"all\" or threads' numbers, and then a command.");
    }
    return threads;
}

static void apply(Shell *shell, const Command *command, const char *arguments, cJSON *entry) {
    bool succeeded = TRY(command->run(shell, arguments, put_object(entry, "result")));
    put_flag(entry, "ok", succeeded);
    if (!succeeded) {
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "result");
        put_string(entry, "error", last_failure()->message);
    }
}

void do_thread_apply(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    ThreadList threads = take_threads(session, &arguments);
    const char *place = arguments;
    const Command *command = command_take(&arguments);
    if (command->flags & (RESUMES | ENDS_PROGRAM) || command->run == do_thread_apply) {
        fail_at(place, "\"%s\" cannot be applied to threads.", command->name);
    }
    put_string(result, "command", command->name);
    cJSON *list = put_list(result, "threads");
    ObjectHandle selected = session->thread;
    uint32_t selected_frame = session->frame_index;
    for (size_t i = 0; i < threads.count && !interrupt_pending(); i++) {
        cJSON *entry = append_object(list);
        describe_thread(entry, session, threads.items[i]);
        session_select(session, threads.items[i], 0);
        apply(shell, command, arguments, entry);
        session_select(session, selected, selected_frame);
    }
}

typedef struct LockUser {
    ObjectHandle thread;
    VECTOR(ObjectHandle) holds;
    ObjectHandle wants;
    bool for_notification;
    struct LockUser *blocker; /* who holds what it wants */
} LockUser;

static ObjectHandle field_if_any(Debuggee *debuggee, ObjectHandle object, const char *name) {
    Datum value;
    return object && TRY(value = object_read_named(debuggee, object, name)) ? value.object : 0;
}

static LockUser read_lock_user(Debuggee *debuggee, ObjectHandle thread) {
    LockUser user = {.thread = thread};
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_OwnedMonitors, thread);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        SCRATCH_PUSH(&user.holds, jdwp_read_value(&reply).bits);
    }
    reply = request_about(debuggee, JDWP_ThreadReference_CurrentContendedMonitor, thread);
    user.wants = jdwp_read_value(&reply).bits;
    user.for_notification = user.wants && status_of(debuggee, thread) != JDWP_THREAD_MONITOR;
    return user;
}

/* A lock of java.util.concurrent shows only as the blocker of a parked thread, and names its owner.
 */
static void find_blocker(Debuggee *debuggee, LockUser *user, LockUser *users, size_t count) {
    ObjectHandle parked_on = user->wants ? 0 : field_if_any(debuggee, user->thread, "parkBlocker");
    ObjectHandle owner = field_if_any(debuggee, parked_on, "exclusiveOwnerThread");
    for (LockUser *other = users; other < users + count; other++) {
        bool holds = false;
        VECTOR_EACH (lock, &other->holds) {
            holds |= *lock == (owner ? parked_on : user->wants);
        }
        if (other->thread == owner) {
            user->wants = parked_on;
            if (!holds) {
                SCRATCH_PUSH(&other->holds, parked_on);
            }
        }
        if ((holds || other->thread == owner) && !user->for_notification) {
            user->blocker = other;
        }
    }
}

static void describe_lock_user(cJSON *into, Session *session, const LockUser *user) {
    describe_thread(into, session, user->thread);
    cJSON *holds = put_list(into, "holds");
    VECTOR_EACH (lock, &user->holds) {
        describe_object(append_object(holds), session->debuggee, *lock);
    }
    if (user->wants) {
        cJSON *waiting = put_object(into, "waiting");
        describe_object(put_object(waiting, "lock"), session->debuggee, user->wants);
        put_flag(waiting, "for_notification", user->for_notification);
        if (user->blocker) {
            describe_thread(put_object(waiting, "owner"), session, user->blocker->thread);
        }
    }
}

/* Each cycle is reported once, from its first thread. */
static bool leads_deadlock(const LockUser *user, size_t count) {
    const LockUser *next = user->blocker;
    for (size_t steps = 0; next && next > user && steps < count; steps++) {
        next = next->blocker;
    }
    return next == user;
}

void do_info_locks(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    ThreadList threads = session_threads(session);
    LockUser *users = SCRATCH_ARRAY(LockUser, threads.count);
    for (size_t i = 0; i < threads.count; i++) {
        users[i] = read_lock_user(session->debuggee, threads.items[i]);
    }
    for (size_t i = 0; i < threads.count; i++) {
        find_blocker(session->debuggee, &users[i], users, threads.count);
    }
    cJSON *list = put_list(result, "threads");
    cJSON *deadlocks = put_list(result, "deadlocks");
    for (const LockUser *user = users; user < users + threads.count; user++) {
        if (user->holds.count > 0 || (user->wants && !user->for_notification)) {
            describe_lock_user(append_object(list), session, user);
        }
        if (leads_deadlock(user, threads.count)) {
            cJSON *cycle = cJSON_CreateArray();
            cJSON_AddItemToArray(deadlocks, cycle);
            const LockUser *next = user;
            do {
                describe_lock_user(append_object(cycle), session, next);
            } while ((next = next->blocker) != user);
        }
    }
}
