#include "vm/threads/status.h"
#include "vm/core/object.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/threads/counters.h"
#include "vm/threads/park.h"

Thread *thread_of(const Object *object) {
    return *thread_object_record(object);
}

/* The constructor sets the id last. */
bool thread_is_live(const Thread *thread) {
    return thread->object && !thread->virtual && thread_of(thread->object) == thread &&
           thread_object_id(thread->object) && !thread_object_is_virtual(thread->object);
}

void thread_set_status(Thread *thread, ThreadStatus status) {
    thread = thread->platform;
    if (thread->object) {
        thread->times = counters_status_times(thread, thread_object_status(thread->object));
        thread_object_set_status(thread->object, status);
    }
}

void thread_object_bind(Thread *thread, Object *object) {
    counters_change_threads(1);
    thread->object = thread->current = object;
    *thread_object_record(object) = thread;
    thread_set_status(thread, STATUS_RUNNABLE);
}

void thread_object_unbind(Thread *thread) {
    counters_change_threads(-1);
    thread_set_status(thread, STATUS_TERMINATED);
    *thread_object_record(thread->object) = NULL;
    thread->current = NULL;
}

void thread_object_interrupt(Thread *target) {
    Object *object = __atomic_load_n(&target->object, __ATOMIC_RELAXED); /* it may be ending */
    if (object) {
        *thread_object_interrupt_flag(object) = true;
    }
    thread_unpark(target);
}
