#include "debugger/mirror/obstacle.h"

#include <inttypes.h>

#include "debugger/mirror/frame.h"
#include "debugger/mirror/object.h"
#include "debugger/support/words.h"

bool obstacle_is_interruptible(Obstacle obstacle) {
    return obstacle.kind == WAIT_NOTIFICATION || obstacle.kind == WAIT_JOIN ||
           obstacle.kind == WAIT_CONDITION || obstacle.kind == WAIT_SYNCHRONIZER;
}

static bool is_suspended(Debuggee *debuggee, ObjectHandle thread) {
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_SuspendCount, thread);
    return jdwp_read_int(&reply) > 0;
}

/* The caller comes first. */
static ThreadList list_threads(Debuggee *debuggee, ObjectHandle caller) {
    ThreadList threads = {0};
    SCRATCH_PUSH(&threads, caller);
    JdwpReader reply = request_plain(debuggee, JDWP_VirtualMachine_AllThreads);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        ObjectHandle thread = jdwp_read_id(&reply);
        if (thread != caller) {
            SCRATCH_PUSH(&threads, thread);
        }
    }
    return threads;
}

static bool are_all_suspended(Debuggee *debuggee, ThreadList threads) {
    VECTOR_EACH (thread, &threads) {
        if (!is_suspended(debuggee, *thread)) {
            return false;
        }
    }
    return true;
}

static const char *wait_text(Debuggee *debuggee, const ThreadWait *wait) {
    const char *phrase = wait_phrase(wait->kind);
    if (wait->class) {
        return scratch_format("%s %s", phrase, wait->class->name);
    }
    if (!wait->object) {
        return phrase;
    }
    const char *type = after_last(class_simple_name(object_class(debuggee, wait->object)), '$');
    return scratch_format("%s %s#%" PRIu64, phrase, type, wait->object);
}

static const Blocker *stopped_blocker(Debuggee *debuggee, const ThreadWait *wait) {
    VECTOR_EACH (blocker, &wait->blockers) {
        if (is_suspended(debuggee, blocker->thread)) {
            return blocker;
        }
    }
    return NULL;
}

static bool waits_for_itself(const ThreadWait *wait) {
    VECTOR_EACH (blocker, &wait->blockers) {
        if (blocker->thread == wait->thread) {
            return true;
        }
    }
    return false;
}

static bool initializes_class(Debuggee *debuggee, PendingCall call) {
    uint32_t depth = thread_depth(debuggee, call.thread);
    depth -= SMALLER(depth, call.depth);
    const StackFrame *frames = thread_frames(debuggee, call.thread, 0, depth);
    for (uint32_t i = 0; i < depth; i++) {
        if (same_text(frames[i].location.method->name, "<clinit>")) {
            return true;
        }
    }
    return false;
}

/* Only Vitro can throw into a thread that is entering a monitor. */
static bool can_be_ended(Debuggee *debuggee, PendingCall call, WaitKind kind) {
    return kind != WAIT_CLASS && (kind != WAIT_MONITOR || debuggee->is_vitro) &&
           !initializes_class(debuggee, call);
}

static Obstacle read_obstacle(Debuggee *debuggee, PendingCall call) {
    ThreadList threads = list_threads(debuggee, call.thread);
    const ThreadWait *wait = waits_read(debuggee, threads);
    Obstacle obstacle = {wait->kind, wait->object};
    if (wait->kind == WAIT_NONE || wait->is_timed) {
        return obstacle;
    }
    const Blocker *blocker = stopped_blocker(debuggee, wait);
    if (blocker) {
        obstacle.has_owner = true;
        obstacle.text =
            scratch_format("%s, %s thread \"%s\", which %s", wait_text(debuggee, wait),
                           blocker_phrase(blocker->role), thread_name(debuggee, blocker->thread),
                           blocker->thread == call.thread ? "makes the call" : "is stopped");
        obstacle.must_finish = !obstacle_is_interruptible(obstacle) && !waits_for_itself(wait) &&
                               !can_be_ended(debuggee, call, wait->kind);
    } else if (are_all_suspended(debuggee, threads)) {
        obstacle.text =
            scratch_format("%s, and every other thread is stopped", wait_text(debuggee, wait));
    }
    return obstacle;
}

Obstacle obstacle_find(Debuggee *debuggee, PendingCall call) {
    thread_tell(debuggee, JDWP_ThreadReference_Suspend, call.thread);
    debuggee_forget_stop(debuggee);
    Obstacle obstacle;
    bool was_read = TRY(obstacle = read_obstacle(debuggee, call));
    thread_tell(debuggee, JDWP_ThreadReference_Resume, call.thread);
    debuggee_forget_stop(debuggee);
    return was_read ? obstacle : (Obstacle){0};
}
