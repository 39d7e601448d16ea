#include "debugger/mirror/waits.h"

#include "debugger/mirror/class_waits.h"
#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/frame.h"
#include "debugger/mirror/queued_lock.h"

#define LOCKS "Ljava/util/concurrent/locks/"

/* JVMTI's thread state bits, which java.lang.Thread keeps in `threadStatus`. */
enum { STATE_TIMED = 0x20, STATE_IN_WAIT = 0x100, STATE_PARKED = 0x200, STATE_BLOCKED = 0x400 };
/* Above Thread.join lie Object.wait and, in later JDKs, its native part. */
enum { FRAMES_OF_JOIN = 3 };

typedef struct Survey {
    Debuggee *debuggee;
    ThreadList threads;
    Table monitor_owners;
    Table locks; /* of QueuedLock, by its synchroniser */
} Survey;

const char *wait_phrase(WaitKind kind) {
    static const char *const phrases[] = {
#define X(name, key, phrase) [WAIT_##name] = (phrase),
        WAIT_KINDS(X)
#undef X
    };
    return phrases[kind];
}

const char *blocker_phrase(BlockerRole role) {
    static const char *const phrases[] = {
#define X(name, key, phrase) [ROLE_##name] = (phrase),
        BLOCKER_ROLES(X)
#undef X
    };
    return phrases[role];
}

static void ask_ahead(Debuggee *debuggee, ThreadList threads) {
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_OwnedMonitors);
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_CurrentContendedMonitor);
    threads_ask_ahead(debuggee, threads, JDWP_ThreadReference_Status);
    const FieldMirror *fields[] = {thread_field(debuggee, "parkBlocker"),
                                   thread_field(debuggee, "threadStatus")};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        for (size_t j = 0; fields[i] && j < threads.count; j++) {
            object_field_ahead(debuggee, threads.items[j], fields[i]);
        }
    }
}

/* A virtual thread has states of its own. JDWP's status tells all but whether a wait is timed. */
static int64_t virtual_state_bits(Debuggee *debuggee, ObjectHandle thread) {
    enum { TIMED_PARKED = 7, TIMED_PINNED = 8, TIMED_WAIT = 18 };
    int64_t state = object_read_named(debuggee, thread, "state").integer;
    return state == TIMED_PARKED || state == TIMED_PINNED || state == TIMED_WAIT ? STATE_TIMED : 0;
}

/* From JDK 19 on, the field lies in an object of its own. */
static int64_t state_bits(Debuggee *debuggee, ObjectHandle thread) {
    const FieldMirror *status = thread_field(debuggee, "threadStatus");
    if (status) {
        return object_read(debuggee, thread, status).integer;
    }
    const FieldMirror *holder = thread_field(debuggee, "holder");
    ObjectHandle fields = holder ? object_read(debuggee, thread, holder).object : 0;
    return fields ? object_read_named(debuggee, fields, "threadStatus").integer
                  : virtual_state_bits(debuggee, thread);
}

static void add_blocker(ThreadWait *wait, ObjectHandle thread, BlockerRole role) {
    if (thread) {
        SCRATCH_PUSH(&wait->blockers, (Blocker){thread, role});
    }
}

static void read_monitors(Survey *survey, ThreadWait *wait) {
    JdwpReader reply =
        request_about(survey->debuggee, JDWP_ThreadReference_OwnedMonitors, wait->thread);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        ObjectHandle monitor = jdwp_read_value(&reply).bits;
        if (monitor) {
            SCRATCH_PUSH(&wait->monitors, monitor);
            table_put(&survey->monitor_owners, monitor, wait);
        }
    }
}

static const QueuedLock *lock_at(Survey *survey, ObjectHandle sync) {
    QueuedLock *lock = table_get(&survey->locks, sync);
    if (!lock) {
        lock = queued_lock_read(survey->debuggee, sync, survey->threads);
        table_put(&survey->locks, sync, lock);
    }
    return lock;
}

/* A reader that no writer holds up has let the nearest writer in the queue go first. */
static void explain_read_wait(ThreadWait *wait, const QueuedLock *lock, const QueuedThread *place) {
    wait->kind = WAIT_READ;
    for (; !lock->owner && place <= &VECTOR_LAST(&lock->queue); place++) {
        if (!place->is_shared) {
            add_blocker(wait, place->thread, ROLE_QUEUED);
            return;
        }
    }
}

static void explain_lock_wait(ThreadWait *wait, const QueuedLock *lock) {
    wait->object = lock->sync;
    wait->kind = lock->owner ? WAIT_LOCK : WAIT_SYNCHRONIZER;
    add_blocker(wait, lock->owner, ROLE_HOLDER);
    if (!lock->is_read_write) {
        return;
    }
    const QueuedThread *place = queued_lock_place(lock, wait->thread);
    if (!place) {
        wait->has_unknown_blockers = !lock->owner;
    } else if (place->is_shared) {
        explain_read_wait(wait, lock, place);
    } else {
        wait->kind = WAIT_WRITE;
        wait->has_unknown_blockers = lock->has_unknown_readers;
        VECTOR_EACH (reader, &lock->readers) {
            add_blocker(wait, *reader == lock->owner ? 0 : *reader, ROLE_READER);
        }
    }
}

/* A thread that has been signalled sleeps on, in the queue of the condition's lock. */
static void explain_condition_wait(Survey *survey, ThreadWait *wait) {
    ObjectHandle sync = reference_if_any(survey->debuggee, wait->object, "this$0");
    wait->kind = WAIT_CONDITION;
    if (sync && queued_lock_place(lock_at(survey, sync), wait->thread)) {
        wait->is_timed = false;
        explain_lock_wait(wait, lock_at(survey, sync));
    }
}

static void explain_park(Survey *survey, ThreadWait *wait) {
    Debuggee *debuggee = survey->debuggee;
    const FieldMirror *blocker = thread_field(debuggee, "parkBlocker");
    wait->object = blocker ? object_read(debuggee, wait->thread, blocker).object : 0;
    if (!wait->object) {
        return;
    }
    wait->kind = WAIT_SYNCHRONIZER;
    ClassMirror *class = object_class(debuggee, wait->object);
    if (class_is_subtype(class, LOCKS "AbstractOwnableSynchronizer;")) {
        explain_lock_wait(wait, lock_at(survey, wait->object));
    } else if (class_is_subtype(class, LOCKS "Condition;")) {
        explain_condition_wait(survey, wait);
    } else if (class_is_subtype(class, "Ljava/util/concurrent/FutureTask;")) {
        add_blocker(wait, reference_if_any(debuggee, wait->object, "runner"), ROLE_RUNNER);
    }
}

/* Thread.join is a wait on the thread's own monitor. */
static void explain_notification_wait(Debuggee *debuggee, ThreadWait *wait) {
    wait->kind = WAIT_NOTIFICATION;
    uint32_t depth = thread_depth(debuggee, wait->thread);
    depth = SMALLER(depth, FRAMES_OF_JOIN);
    const StackFrame *frames = thread_frames(debuggee, wait->thread, 0, depth);
    for (uint32_t i = 0; i < depth; i++) {
        const MethodMirror *method = frames[i].location.method;
        if (same_text(method->name, "join") && same_text(method->owner->name, "java.lang.Thread")) {
            wait->object = wait->object ? wait->object : frame_this(&frames[i]);
            wait->kind = WAIT_JOIN;
            add_blocker(wait, wait->object, ROLE_RUNNER);
            return;
        }
    }
}

static void explain_monitor_wait(const Survey *survey, ThreadWait *wait) {
    const ThreadWait *owner =
        wait->object ? table_get(&survey->monitor_owners, wait->object) : NULL;
    if (owner != wait) { /* a thread that has just won its monitor may still look blocked */
        wait->kind = WAIT_MONITOR;
        add_blocker(wait, owner ? owner->thread : 0, ROLE_HOLDER);
    }
}

/* Of a thread that runs a call, HotSpot's JDWP gives the status from before the call. So the
   thread's own field comes first, unless a dump lacks it. */
static void explain(Survey *survey, ThreadWait *wait) {
    Debuggee *debuggee = survey->debuggee;
    int64_t state;
    if (!TRY(state = state_bits(debuggee, wait->thread))) {
        state = 0;
    }
    int32_t status = state & STATE_BLOCKED ? JDWP_THREAD_MONITOR
                     : state & (STATE_IN_WAIT | STATE_PARKED)
                         ? JDWP_THREAD_WAIT
                         : thread_status(debuggee, wait->thread);
    if (status != JDWP_THREAD_MONITOR && status != JDWP_THREAD_WAIT) {
        return;
    }
    JdwpReader reply =
        request_about(debuggee, JDWP_ThreadReference_CurrentContendedMonitor, wait->thread);
    wait->object = jdwp_read_value(&reply).bits;
    if (status == JDWP_THREAD_MONITOR) {
        explain_monitor_wait(survey, wait);
        return;
    }
    wait->kind = wait->object ? WAIT_NOTIFICATION : WAIT_PARK;
    wait->is_timed = state & STATE_TIMED;
    if (wait->object || state & STATE_IN_WAIT) {
        explain_notification_wait(debuggee, wait);
    } else {
        explain_park(survey, wait);
    }
}

ThreadWait *waits_read(Debuggee *debuggee, ThreadList threads) {
    ask_ahead(debuggee, threads);
    Survey survey = {debuggee, threads};
    ThreadWait *waits = SCRATCH_ARRAY(ThreadWait, threads.count + 1);
    for (size_t i = 0; i < threads.count; i++) {
        waits[i].thread = threads.items[i];
        TRY(read_monitors(&survey, &waits[i]));
    }
    for (size_t i = 0; i < threads.count; i++) {
        if (!TRY(explain(&survey, &waits[i]))) {
            waits[i].has_unknown_blockers = true;
        }
    }
    table_free(&survey.monitor_owners);
    table_free(&survey.locks);
    class_waits_find(debuggee, waits, threads.count);
    return waits;
}
