/* `info locks`: who holds and wants which lock, and the deadlocks among them. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/mirror/waits.h"
#include "debugger/support/interrupt.h"
#include "protocol/support/wait_graph.h"

typedef struct Hold {
    ObjectHandle lock;
    bool is_shared;
} Hold;

typedef VECTOR(Hold) HoldList;

typedef struct Locks {
    Session *session;
    ThreadList threads;
    ThreadWait *waits; /* for each thread, as are the next two */
    HoldList *holds;
    ThreadIndexes *blockers;
    size_t *index_by_number; /* a thread's index plus one */
    size_t highest_number;
} Locks;

static const char *const kind_keys[] = {
#define X(name, key, phrase) [WAIT_##name] = (key),
    WAIT_KINDS(X)
#undef X
};

static const char *const role_keys[] = {
#define X(name, key, phrase) [ROLE_##name] = (key),
    BLOCKER_ROLES(X)
#undef X
};

/* SIZE_MAX for a thread that has ended. */
static size_t index_of(const Locks *locks, ObjectHandle thread) {
    size_t number = session_thread_number(locks->session, thread);
    return (number <= locks->highest_number ? locks->index_by_number[number] : 0) - 1;
}

static void add_hold(HoldList *holds, Hold hold) {
    VECTOR_EACH (known, holds) {
        if (known->lock == hold.lock) {
            return;
        }
    }
    SCRATCH_PUSH(holds, hold);
}

/* A lock of java.util.concurrent is found only by way of a thread that waits for it. A wait with a
   time limit ends by itself, so it is part of no deadlock. */
static void link_wait(Locks *locks, size_t waiter) {
    const ThreadWait *wait = &locks->waits[waiter];
    VECTOR_EACH (blocker, &wait->blockers) {
        size_t index = index_of(locks, blocker->thread);
        if (index == SIZE_MAX) {
            continue;
        }
        if (!wait->is_timed) {
            SCRATCH_PUSH(&locks->blockers[waiter], index);
        }
        if (blocker->role == ROLE_HOLDER || blocker->role == ROLE_READER) {
            add_hold(&locks->holds[index], (Hold){wait->object, blocker->role == ROLE_READER});
        }
    }
}

/* The VM leaves most of a crowd of virtual threads out, and one of those may be waited for. */
static bool add_unlisted_blockers(Session *session, ThreadList *threads, const ThreadWait *waits) {
    size_t count = threads->count;
    for (size_t i = 0; i < count; i++) {
        VECTOR_EACH (blocker, &waits[i].blockers) {
            size_t numbered = session->threads.count;
            if (session_thread_number(session, blocker->thread) > numbered &&
                thread_is_alive(session->debuggee, blocker->thread)) {
                SCRATCH_PUSH(threads, blocker->thread);
            }
        }
    }
    return threads->count > count;
}

static Locks read_locks(Session *session, AllStacks listed) {
    ThreadList threads = threads_of_summaries(listed);
    ThreadWait *waits;
    do {
        waits = waits_read(session->debuggee, threads);
    } while (add_unlisted_blockers(session, &threads, waits));
    Locks locks = {.session = session,
                   .threads = threads,
                   .waits = waits,
                   .holds = SCRATCH_ARRAY(HoldList, threads.count + 1),
                   .blockers = SCRATCH_ARRAY(ThreadIndexes, threads.count + 1),
                   .index_by_number = SCRATCH_ARRAY(size_t, session->threads.count + 1),
                   .highest_number = session->threads.count};
    interrupt_check();
    for (size_t i = 0; i < threads.count; i++) {
        locks.index_by_number[session_thread_number(session, threads.items[i])] = i + 1;
        VECTOR_EACH (monitor, &locks.waits[i].monitors) {
            SCRATCH_PUSH(&locks.holds[i], (Hold){*monitor});
        }
    }
    for (size_t i = 0; i < threads.count; i++) {
        link_wait(&locks, i);
    }
    return locks;
}

static void describe_blocker(cJSON *into, const Locks *locks, Blocker blocker) {
    put_integer(into, "number", (int64_t)session_thread_number(locks->session, blocker.thread));
    const char *name;
    bool is_named = TRY(name = thread_name(locks->session->debuggee, blocker.thread));
    put_string(into, "name", is_named ? name : NULL);
    put_string(into, "role", role_keys[blocker.role]);
    put_string(into, "phrase", blocker_phrase(blocker.role));
    if (index_of(locks, blocker.thread) == SIZE_MAX) {
        put_flag(into, "ended", true);
    }
}

/* What a thread is parked on is mostly a private part, with a name such as Sync. */
static void put_enclosing_class(cJSON *into, Debuggee *debuggee, ObjectHandle object) {
    const char *name = object_class(debuggee, object)->name;
    if (strchr(name, '$')) {
        put_string(into, "part_of", scratch_copy(name, strcspn(name, "$")));
    }
}

static void describe_wait(cJSON *into, const Locks *locks, const ThreadWait *wait) {
    Debuggee *debuggee = locks->session->debuggee;
    put_string(into, "kind", kind_keys[wait->kind]);
    put_string(into, "phrase", wait_phrase(wait->kind));
    describe_object(put_object(into, "lock"), debuggee,
                    wait->class ? class_object(wait->class) : wait->object);
    if (wait->class) {
        put_string(into, "class", wait->class->name);
    } else if (wait->kind == WAIT_SYNCHRONIZER || wait->kind == WAIT_READ ||
               wait->kind == WAIT_WRITE) {
        TRY(put_enclosing_class(into, debuggee, wait->object));
    }
    put_flag(into, "for_notification", wait->kind == WAIT_NOTIFICATION || wait->kind == WAIT_JOIN);
    put_flag(into, "timed", wait->is_timed);
    put_flag(into, "inferred", wait->is_inferred);
    put_flag(into, "owners_unknown", wait->has_unknown_blockers);
    if (wait->blockers.count > 0) {
        describe_blocker(put_object(into, "owner"), locks, wait->blockers.items[0]);
    }
    cJSON *owners = put_list(into, "owners");
    VECTOR_EACH (blocker, &wait->blockers) {
        describe_blocker(append_object(owners), locks, *blocker);
    }
}

static void describe_user(cJSON *into, const Locks *locks, size_t index) {
    describe_thread(into, locks->session, locks->threads.items[index]);
    cJSON *holds = put_list(into, "holds");
    VECTOR_EACH (hold, &locks->holds[index]) {
        cJSON *entry = append_object(holds);
        describe_object(entry, locks->session->debuggee, hold->lock);
        if (hold->is_shared) {
            put_flag(entry, "shared", true);
        }
    }
    if (locks->waits[index].kind) {
        describe_wait(put_object(into, "waiting"), locks, &locks->waits[index]);
    }
}

/* Such as the finalizer and the cleaner, while they run none of the program's code. */
static bool is_jdk_service(Debuggee *debuggee, ObjectHandle thread) {
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_ThreadGroup, thread);
    reply = request_about(debuggee, JDWP_ThreadGroupReference_Name, jdwp_read_id(&reply));
    const char *group = read_text(&reply);
    return (same_text(group, "system") || same_text(group, "InnocuousThreadGroup")) &&
           thread_program_frame(debuggee, thread).location.method->owner->is_library;
}

static bool is_worth_listing(const Locks *locks, size_t index) {
    const ThreadWait *wait = &locks->waits[index];
    bool is_service;
    return locks->holds[index].count > 0 || wait->blockers.count > 0 ||
           (wait->kind &&
            !(TRY(is_service = is_jdk_service(locks->session->debuggee, wait->thread)) &&
              is_service));
}

void do_info_locks(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    AllStacks listed = session_thread_summaries(&shell->session, false, USUAL_THREADS_ALIKE);
    int64_t unlisted = 0;
    VECTOR_EACH (summary, &listed.threads) {
        unlisted += summary->unlisted;
    }
    put_integer(result, "unlisted", unlisted);
    Locks locks = read_locks(&shell->session, listed);
    Debuggee *debuggee = shell->session.debuggee;
    threads_ask_ahead(debuggee, locks.threads, JDWP_ThreadReference_Name);
    threads_ask_ahead(debuggee, locks.threads, JDWP_ThreadReference_ThreadGroup);
    cJSON *list = put_list(result, "threads");
    for (size_t i = 0; i < locks.threads.count; i++) {
        if (is_worth_listing(&locks, i)) {
            describe_user(append_object(list), &locks, i);
        }
    }
    cJSON *deadlocks = put_list(result, "deadlocks");
    WaitCycles cycles = wait_graph_cycles(scratch(), locks.blockers, locks.threads.count);
    VECTOR_EACH (cycle, &cycles) {
        cJSON *members = cJSON_CreateArray();
        cJSON_AddItemToArray(deadlocks, members);
        VECTOR_EACH (index, cycle) {
            describe_user(append_object(members), &locks, *index);
        }
    }
}
