#include "vm/runtime/deadlock.h"

#include "vm/jdk/known.h"
#include "vm/link/link.h"
#include "vm/runtime/monitor.h"

Object *synchronizer_owner(const Object *object) {
    return known.AbstractOwnableSynchronizer &&
                   object_is_instance(object, known.AbstractOwnableSynchronizer)
               ? object_get(object, offsets.AbstractOwnableSynchronizer_exclusiveOwnerThread)
               : NULL;
}

Wait thread_wait(const Thread *thread) {
    if (thread->blocked_on) {
        AUTO_RELEASE Arena arena = {0};
        return (Wait){thread->blocked_on, monitor_state(thread->blocked_on, &arena).owner};
    }
    ThreadStatus status = FIELD(int32_t, thread->object, offsets.Thread_threadStatus);
    bool parked = status == STATUS_PARKED || status == STATUS_TIMED_PARKED;
    Object *blocker = parked ? object_get(thread->object, offsets.Thread_parkBlocker) : NULL;
    const Object *owner = blocker ? synchronizer_owner(blocker) : NULL;
    return (Wait){blocker, owner ? thread_of(owner) : NULL};
}

/* A thread in Object.wait does not yet want its monitor back. */
static Thread *obstacle(const Thread *thread, bool with_synchronizers) {
    bool wants_lock = thread->blocked_on ? FIELD(int32_t, thread->object,
                                                 offsets.Thread_threadStatus) == STATUS_BLOCKED
                                         : with_synchronizers;
    Thread *owner = wants_lock ? thread_wait(thread).owner : NULL;
    /* A thread that has just won its monitor may still look blocked. */
    return owner == thread && thread->blocked_on ? NULL : owner;
}

/* Each thread waits for at most one other, so a walk that meets its own trail has found a cycle. */
ThreadList deadlocks_find(Arena *arena, bool with_synchronizers) {
    ThreadList cycles = {0};
    Table reached_from = {0};
    EACH_THREAD (start) {
        Thread *thread = start;
        while (thread && thread->object && !table_get(&reached_from, (uintptr_t)thread)) {
            table_put(&reached_from, (uintptr_t)thread, start);
            thread = obstacle(thread, with_synchronizers);
        }
        if (thread && table_get(&reached_from, (uintptr_t)thread) == start) {
            VECTOR_PUSH_IN(arena, &cycles, thread);
        }
    }
    table_free(&reached_from);
    return cycles;
}
