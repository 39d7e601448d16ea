/* The thread list, and every way of stopping its members. One lock guards both, so a thread that
   halts and one that asks it to always agree. */
#include "vm/runtime/safepoint.h"

#include <sched.h>
#include <time.h>

#include "vm/debug/pause.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/park.h"
#include "vm/runtime/thread_list.h"

enum { HALTING_REQUESTS = REQUEST_SAFEPOINT | REQUEST_HOLD | REQUEST_SUSPEND };

Thread *thread_list;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Thread *_Atomic safepoint_owner;
static unsigned safepoint_depth;
static VECTOR(Thread *) ended_threads;
static VECTOR(uint32_t) free_lock_words;
static uint32_t last_lock_word;

void thread_list_lock(void) {
    pthread_mutex_lock(&lock);
}

void thread_list_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static void set_request(Thread *thread, uint32_t request, bool wanted) {
    if (wanted) {
        thread->requests |= request;
    } else {
        thread->requests &= ~request;
    }
}

/* Waits, outside, with the lock held on both sides. */
static void wait_for_change(Thread *thread) {
    thread->place = THREAD_BLOCKED;
    pthread_cond_wait(&changed, &lock);
}

static void halt_while_requested(Thread *thread) {
    while (thread->requests & HALTING_REQUESTS && safepoint_owner != thread) {
        wait_for_change(thread);
    }
    thread->place = THREAD_INSIDE;
}

void thread_honour_requests(Thread *thread) {
    if (thread->requests & HALTING_REQUESTS && !thread->critical_depth) {
        thread_list_lock();
        halt_while_requested(thread);
        thread_list_unlock();
    }
}

void thread_poll_in_java(Thread *thread) {
    debug_begin_pause(thread);
    thread_honour_requests(thread);
    debug_end_pause(thread);
    if (thread->requests & REQUEST_THROW) {
        set_request(thread, REQUEST_THROW, false);
        thread->exception = thread->stop_exception;
        thread->stop_exception = NULL;
        if (!thread->exception) {
            throw_new(thread, "java/lang/InternalError",
                      "a fault occurred in an unsafe memory access operation");
        }
    }
}

/* A running thread polls within microseconds, unless it is waiting for a processor. */
static void back_off(unsigned attempt) {
    enum { SPINS = 2000, YIELDS = 200, NAP_NANOSECONDS = 50000 };
    if (attempt > SPINS + YIELDS) {
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    } else if (attempt > SPINS) {
        sched_yield();
    }
}

static void free_ended_threads(void) {
    for (size_t i = ended_threads.count; i--;) {
        Thread *thread = ended_threads.items[i];
        if (!thread->pins && !thread->holds) {
            free(thread);
            VECTOR_SWAP_REMOVE(&ended_threads, i);
        }
    }
}

void safepoint_begin(Thread *self) {
    if (safepoint_owner == self) {
        safepoint_depth++;
        return;
    }
    thread_list_lock();
    halt_while_requested(self);
    safepoint_owner = self;
    safepoint_depth = 1;
    EACH_THREAD (thread) {
        set_request(thread, REQUEST_SAFEPOINT, thread != self);
    }
    thread_list_unlock();
    EACH_THREAD (thread) {
        for (unsigned attempt = 0; thread != self && thread->place == THREAD_INSIDE; attempt++) {
            back_off(attempt);
        }
    }
    thread_list_lock();
    free_ended_threads();
    thread_list_unlock();
}

void safepoint_end(Thread *self) {
    INVARIANT(safepoint_owner == self);
    if (--safepoint_depth) {
        return;
    }
    thread_list_lock();
    safepoint_owner = NULL;
    EACH_THREAD (thread) {
        set_request(thread, REQUEST_SAFEPOINT, false);
    }
    thread_list_unlock();
    pthread_cond_broadcast(&changed);
}

void thread_hold(Thread *self, Thread *target) {
    if (target == self) {
        return;
    }
    thread_list_lock();
    /* A thread that is itself held places no hold, so holds never form a cycle. */
    target->pins++;
    halt_while_requested(self);
    target->pins--;
    target->holds++;
    set_request(target, REQUEST_HOLD, true);
    thread_list_unlock();
    for (unsigned attempt = 0; target->place == THREAD_INSIDE; attempt++) {
        thread_poll(self);
        back_off(attempt);
    }
}

void thread_release(Thread *self, Thread *target) {
    if (target == self) {
        return;
    }
    thread_list_lock();
    set_request(target, REQUEST_HOLD, --target->holds);
    bool free_to_run = !(target->requests & HALTING_REQUESTS);
    thread_list_unlock();
    if (free_to_run) {
        pthread_cond_broadcast(&changed);
    }
}

/* Ends a change to the target's suspension, for which the lock was taken. */
static void publish_suspension(Thread *target) {
    bool suspended = target->suspensions || target->suspended_by_program;
    set_request(target, REQUEST_SUSPEND, suspended);
    thread_list_unlock();
    if (!suspended) {
        pthread_cond_broadcast(&changed);
    }
}

void thread_suspend(Thread *target) {
    thread_list_lock();
    target->suspensions++;
    publish_suspension(target);
}

void thread_resume(Thread *target) {
    thread_list_lock();
    target->suspensions -= target->suspensions > 0;
    publish_suspension(target);
}

void thread_set_suspended_by_program(Thread *target, bool suspended) {
    thread_list_lock();
    target->suspended_by_program = suspended;
    publish_suspension(target);
}

void thread_request_throw(Thread *target, Object *exception) {
    target->stop_exception = exception;
    set_request(target, REQUEST_THROW, true);
    thread_wake(target);
}

void thread_list_add(Thread *self, Thread *thread) {
    thread_list_lock();
    if (self) {
        halt_while_requested(self);
    }
    while (safepoint_owner) {
        pthread_cond_wait(&changed, &lock);
    }
    thread->lock_word = free_lock_words.count ? VECTOR_POP(&free_lock_words)
                                              : (last_lock_word += 1 << LOCK_THREAD_SHIFT);
    thread->next = thread_list;
    if (thread_list) {
        thread_list->previous = thread;
    }
    thread_list = thread;
    thread_list_unlock();
}

void thread_list_remove(Thread *self, Thread *thread) {
    thread_list_lock();
    /* A suspension does not keep a thread that has already ended in Java's eyes. */
    while (self->requests & (REQUEST_SAFEPOINT | REQUEST_HOLD) ||
           (self != thread && self->requests & REQUEST_SUSPEND)) {
        wait_for_change(self);
    }
    self->place = THREAD_INSIDE;
    *(thread->previous ? &thread->previous->next : &thread_list) = thread->next;
    if (thread->next) {
        thread->next->previous = thread->previous;
    }
    thread->object = NULL;
    thread->place = THREAD_BLOCKED;
    VECTOR_PUSH(&free_lock_words, thread->lock_word);
    VECTOR_PUSH(&ended_threads, thread);
    bool awaited = !thread->daemon;
    thread_list_unlock();
    if (awaited) {
        pthread_cond_broadcast(&changed);
    }
}

static bool another_keeps_vm_alive(const Thread *self) {
    EACH_THREAD (thread) {
        if (thread != self && !thread->daemon) {
            return true;
        }
    }
    return false;
}

void thread_await_last(Thread *thread) {
    thread_list_lock();
    while (another_keeps_vm_alive(thread)) {
        wait_for_change(thread);
    }
    halt_while_requested(thread);
    thread_list_unlock();
}
