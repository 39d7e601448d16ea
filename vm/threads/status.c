#include "vm/threads/status.h"
#include "vm/core/object.h"
#include "vm/library/known.h"
#include "vm/threads/counters.h"
#include "vm/threads/park.h"

Thread *thread_of(const Object *object) {
    return FIELD(Thread * _Atomic, object, offsets.Thread_eetop);
}

/* The constructor sets the id last. */
bool thread_is_live(const Thread *thread) {
    return thread->object && thread_of(thread->object) == thread &&
           FIELD(int64_t, thread->object, offsets.Thread_tid);
}

void thread_set_status(Thread *thread, ThreadStatus status) {
    if (thread->object) {
        int32_t *field = &FIELD(int32_t, thread->object, offsets.Thread_threadStatus);
        thread->times = counters_status_times(thread, *field);
        __atomic_store_n(field, status, __ATOMIC_RELEASE);
    }
}

void thread_object_bind(Thread *thread, Object *object) {
    counters_change_threads(1);
    thread->object = object;
    FIELD(Thread * _Atomic, object, offsets.Thread_eetop) = thread;
    thread_set_status(thread, STATUS_RUNNABLE);
}

void thread_object_unbind(Thread *thread) {
    counters_change_threads(-1);
    thread_set_status(thread, STATUS_TERMINATED);
    FIELD(Thread * _Atomic, thread->object, offsets.Thread_eetop) = NULL;
}

void thread_object_interrupt(Thread *target) {
    Object *object = __atomic_load_n(&target->object, __ATOMIC_RELAXED); /* it may be ending */
    if (object) {
        FIELD(_Atomic uint8_t, object, offsets.Thread_interrupted) = true;
    }
    thread_unpark(target);
}
