#include "vm/debug/connection.h"
#include "vm/host/mutex.h"
#include "vm/threads/park.h"

#include <sched.h>

TargetListener *_Atomic debug_listener;
_Atomic unsigned debug_session;

static Mutex mutex = MUTEX(DEBUGGER);
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static _Atomic unsigned flushing_threads;

/* Comes inside with the mutex. A thread that was suspended while it waited would halt at the gate
   and block the command that resumes it, so it halts without the mutex and then tries again. */
static void enter_locked(Thread *thread) {
    while (atomic_load(&thread->requests) & REQUEST_SUSPEND) {
        mutex_unlock(&mutex);
        thread_enter(thread);
        thread_leave(thread, THREAD_BLOCKED);
        mutex_lock(&mutex);
    }
    thread_enter(thread);
}

void debug_lock(Thread *thread) {
    if (!thread->debug_lock_depth++) {
        thread_leave(thread, THREAD_BLOCKED);
        mutex_lock(&mutex);
        enter_locked(thread);
    }
}

void debug_unlock(Thread *thread) {
    if (!--thread->debug_lock_depth) {
        mutex_unlock(&mutex);
    }
}

void debug_wait(Thread *thread) {
    thread_leave(thread, THREAD_BLOCKED);
    mutex_wait(&mutex, &changed);
    enter_locked(thread);
}

bool debug_wait_at_most(Thread *thread, int milliseconds) {
    uint64_t end = deadline_after(milliseconds, MILLISECOND);
    struct timespec deadline = {(time_t)(end / SECOND), (long)(end % SECOND)};
    thread_leave(thread, THREAD_BLOCKED);
    bool is_in_time = mutex_wait_until(&mutex, &changed, &deadline);
    enter_locked(thread);
    return is_in_time;
}

void debug_wake(void) {
    pthread_cond_broadcast(&changed);
}

void debug_set_listener(TargetListener *listener) {
    debug_listener = listener;
    current_thread->is_debug_server = true;
    debug_wake();
}

void debug_unlock_and_flush(Thread *thread) {
    /* Within a command, what is queued leaves with the reply. */
    TargetListener *listener =
        thread->debug_lock_depth == 1 && !thread->is_debug_server ? debug_listener : NULL;
    flushing_threads += listener != NULL;
    debug_unlock(thread);
    if (listener) {
        thread_leave(thread, THREAD_BLOCKED);
        listener->flush(listener);
        flushing_threads--;
        thread_enter(thread);
    }
}

void debug_drop_listener(void) {
    debug_listener = NULL;
    debug_session++;
    while (flushing_threads) {
        sched_yield(); /* the socket is already shut down, so no flush can block */
    }
}

void debug_forget_connection(Thread *owner) {
    mutex_check_out(mutex.rank);
    mutex = (Mutex)MUTEX(DEBUGGER);
    changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    owner->debug_lock_depth = 0;
    flushing_threads = 0;
    debug_listener = NULL;
}
