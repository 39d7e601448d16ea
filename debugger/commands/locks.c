/* Works out who holds and wants which lock. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"

typedef struct LockUser {
    ObjectHandle thread;
    VECTOR(ObjectHandle) holds;
    ObjectHandle wants;
    ObjectHandle parked_on;
    bool for_notification;
    struct LockUser *blocker; /* who holds what it wants */
} LockUser;

static ObjectHandle field_if_any(Debuggee *debuggee, ObjectHandle object,
                                 const FieldMirror *field) {
    Datum value;
    return field && TRY(value = object_read(debuggee, object, field)) ? value.object : 0;
}

static ObjectHandle exclusive_owner(Debuggee *debuggee, ObjectHandle lock) {
    const FieldMirror *field;
    return lock && TRY(field =
                           class_find_field(object_class(debuggee, lock), "exclusiveOwnerThread"))
               ? field_if_any(debuggee, lock, field)
               : 0;
}

static void ask_ahead(Debuggee *debuggee, ThreadList threads) {
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_OwnedMonitors);
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_CurrentContendedMonitor);
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_Status);
    const FieldMirror *blocker = thread_field(debuggee, "parkBlocker");
    for (size_t i = 0; blocker && i < threads.count; i++) {
        object_field_ahead(debuggee, threads.items[i], blocker);
    }
}

static LockUser read_lock_user(Debuggee *debuggee, ObjectHandle thread) {
    LockUser user = {.thread = thread};
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_OwnedMonitors, thread);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        SCRATCH_PUSH(&user.holds, jdwp_read_value(&reply).bits);
    }
    reply = request_about(debuggee, JDWP_ThreadReference_CurrentContendedMonitor, thread);
    user.wants = jdwp_read_value(&reply).bits;
    user.for_notification = user.wants && thread_status(debuggee, thread) != JDWP_THREAD_MONITOR;
    if (!user.wants) {
        user.parked_on = field_if_any(debuggee, thread, thread_field(debuggee, "parkBlocker"));
    }
    return user;
}

/* A lock of java.util.concurrent shows only as the blocker of a parked thread, and names its owner.
 */
static void find_blocker(Debuggee *debuggee, LockUser *user, LockUser *users, size_t count) {
    ObjectHandle parked_on = user->parked_on;
    ObjectHandle owner = exclusive_owner(debuggee, parked_on);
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
    ask_ahead(session->debuggee, threads);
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
