#include "vm/tools/deadlock.h"

#include "protocol/support/wait_graph.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/link/link.h"
#include "vm/threads/monitor.h"

Object *synchronizer_owner(const Object *object) {
    return known.AbstractOwnableSynchronizer &&
                   object_is_instance(object, known.AbstractOwnableSynchronizer)
               ? synchronizer_exclusive_owner(object)
               : NULL;
}

Thread *thread_carried_by(const Thread *thread) {
    Thread *context = thread->current && !thread->virtual ? thread_of(thread->current) : NULL;
    return context && context != thread && context->platform == thread ? context : NULL;
}

Wait thread_wait(const Thread *thread) {
    Class *class = thread->awaited_class;
    Thread *initializer = class ? class->initializer : NULL;
    if (initializer) {
        return (Wait){.owner = initializer, .class = class};
    }
    if (thread->blocked_on) {
        AUTO_RELEASE Arena arena = {0};
        return (Wait){thread->blocked_on, monitor_state(thread->blocked_on, &arena).owner};
    }
    ThreadStatus status = thread_object_status(thread->object);
    bool parked = status == STATUS_PARKED || status == STATUS_TIMED_PARKED;
    Object *blocker = parked ? thread_object_park_blocker(thread->object) : NULL;
    const Object *owner = blocker ? synchronizer_owner(blocker) : NULL;
    return (Wait){blocker, owner ? thread_of(owner) : NULL};
}

/* A thread in Object.wait does not yet want its monitor back. */
static Thread *obstacle(const Thread *thread, WaitScope scope) {
    WaitScope needed = thread->awaited_class ? WAITS_FOR_CLASSES : WAITS_FOR_SYNCHRONIZERS;
    bool wants_lock = thread->blocked_on ? thread_object_status(thread->object) == STATUS_BLOCKED
                                         : scope >= needed;
    Thread *owner = wants_lock ? thread_wait(thread).owner : NULL;
    /* A thread that has just won its monitor may still look blocked. */
    return owner == thread && thread->blocked_on ? NULL : owner;
}

ThreadList deadlocks_find(Arena *arena, WaitScope scope) {
    ThreadList threads = {0};
    Table numbers = {0}; /* each thread's index plus one */
    EACH_THREAD (thread) {
        if (thread->object) {
            VECTOR_PUSH_IN(arena, &threads, thread);
            table_put(&numbers, (uintptr_t)thread, (void *)(uintptr_t)threads.count);
        }
    }
    ThreadIndexes *blockers = ARENA_ARRAY(arena, ThreadIndexes, threads.count);
    for (size_t i = 0; i < threads.count; i++) {
        const Thread *owner = obstacle(threads.items[i], scope);
        size_t number = owner ? (uintptr_t)table_get(&numbers, (uintptr_t)owner) : 0;
        if (number) {
            VECTOR_PUSH_IN(arena, &blockers[i], number - 1);
        }
    }
    table_free(&numbers);
    WaitCycles cycles = wait_graph_cycles(arena, blockers, threads.count);
    ThreadList leaders = {0};
    VECTOR_EACH (cycle, &cycles) {
        VECTOR_PUSH_IN(arena, &leaders, threads.items[cycle->items[0]]);
    }
    return leaders;
}
