/* The thread list, and every way of stopping its members.

   One lock guards the list and all changes to halting requests. Halting itself takes no lock, and
   withdrawing a request wakes only the threads that can then run: a thread that is held or
   suspended sleeps on its own `requests`, and the others sleep together on `safepoints_ended`. So
   thousands of suspended threads cost nothing when one is inspected or resumed. */
#include "vm/threads/safepoint.h"

#include <sched.h>
#include <time.h>

#include "vm/host/futex.h"
#include "vm/host/mutex.h"
#include "vm/threads/hooks.h"
#include "vm/threads/monitor.h"
#include "vm/threads/park.h"
#include "vm/threads/thread_list.h"
#include "vm/threads/turn_parts.h"

enum {
    INDIVIDUAL_REQUESTS = REQUEST_HOLD | REQUEST_SUSPEND,
    HALTING_REQUESTS = INDIVIDUAL_REQUESTS | REQUEST_SAFEPOINT,
};

Thread *thread_list;

static Mutex lock = MUTEX(THREAD_LIST);
static Condition user_thread_ended;
static Thread *_Atomic safepoint_owner;
static _Atomic uint32_t safepoints_ended;
static unsigned safepoint_depth;
static VECTOR(Thread *) ended_threads;
static VECTOR(uint32_t) free_lock_words;
static _Atomic uint32_t last_lock_word;
static Errand *errand;
static void *errand_argument;

void thread_list_lock(void) {
    mutex_lock(&lock);
}

void thread_list_unlock(void) {
    mutex_unlock(&lock);
}

static void set_request(Thread *thread, uint32_t request, bool wanted) {
    if (wanted) {
        thread->requests |= request;
    } else {
        thread->requests &= ~request;
    }
}

static bool must_halt(const Thread *thread) {
    return thread->requests & HALTING_REQUESTS && safepoint_owner != thread;
}

/* Returns false at once if nothing halts the thread. */
static bool sleep_on_requests(Thread *thread) {
    uint32_t ended = safepoints_ended;
    uint32_t requests = thread->requests;
    if (requests & REQUEST_ERRAND) {
        set_request(thread, REQUEST_ERRAND, false);
        errand(thread, errand_argument);
    } else if (requests & INDIVIDUAL_REQUESTS) {
        futex_wait(&thread->requests, requests);
    } else if (requests & REQUEST_SAFEPOINT) {
        futex_wait(&safepoints_ended, ended);
    }
    return requests & HALTING_REQUESTS;
}

/* As at the gate, the thread writes its place and then reads its requests, and the other side does
   the reverse. So neither a new request nor a withdrawal is missed. */
static void halt_while_requested(Thread *thread) {
    while (must_halt(thread)) {
        thread->place = THREAD_HALTED;
        while (sleep_on_requests(thread)) {
        }
        thread->place = THREAD_INSIDE;
    }
}

/* Takes the lock at a moment when nothing halts the caller. Until it unlocks, nothing can. */
static void lock_when_free_to_run(Thread *self) {
    thread_list_lock();
    while (must_halt(self)) {
        thread_list_unlock();
        halt_while_requested(self);
        thread_list_lock();
    }
}

/* After a hold or a suspension has been withdrawn. The caller is inside, which keeps the target
   from being freed. */
static void wake_if_released(Thread *target) {
    if (!(target->requests & INDIVIDUAL_REQUESTS) && target->place == THREAD_HALTED) {
        futex_wake_all(&target->requests);
    }
    if (target->virtual) {
        virtual_thread_on_released(target);
    }
}

void thread_honour_requests(Thread *thread) {
    if (!thread->critical_depth) {
        halt_while_requested(thread);
        if (thread->requests & REQUEST_TURN) {
            turn_honour_request(thread);
        }
    }
}

void thread_throw_if_requested(Thread *thread) {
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

void thread_poll_in_java(Thread *thread) {
    debug_begin_pause(thread);
    thread_honour_requests(thread);
    debug_end_pause(thread);
    thread_throw_if_requested(thread);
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
            free(thread->carrier);
            free(thread->virtual);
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
    lock_when_free_to_run(self);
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
    safepoints_ended++;
    thread_list_unlock();
    futex_wake_all(&safepoints_ended);
}

void thread_hold(Thread *self, Thread *target) {
    if (target == self) {
        return;
    }
    /* A thread that is itself held places no hold, so holds never form a cycle. */
    target->pins++;
    lock_when_free_to_run(self);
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
    thread_list_unlock();
    wake_if_released(target);
}

/* With the lock. */
static void update_suspension(Thread *target) {
    /* Where threads take turns, one that halted for Thread.suspend would keep the token. */
    bool by_program = target->suspended_by_program && !target->turn;
    set_request(target, REQUEST_SUSPEND,
                (target->suspensions || by_program) && !target->is_leaving);
}

static void change_suspensions(Thread *target, int change) {
    thread_list_lock();
    target->suspensions = LARGER(target->suspensions + change, 0);
    update_suspension(target);
    thread_list_unlock();
}

void thread_suspend(Thread *target) {
    change_suspensions(target, 1);
}

void thread_resume(Thread *target) {
    change_suspensions(target, -1);
    wake_if_released(target);
}

void thread_send_errand(Thread *target, Errand *work, void *argument) {
    errand = work;
    errand_argument = argument;
    set_request(target, REQUEST_ERRAND, true);
    futex_wake_all(&target->requests);
}

void thread_resume_lazily(Thread *target) {
    change_suspensions(target, -1);
}

void threads_wake_resumed(Thread *self) {
    VECTOR(Thread *) halted = {0};
    thread_list_lock();
    EACH_THREAD (thread) {
        if (thread->place == THREAD_HALTED || thread->virtual) {
            thread->pins++;
            VECTOR_PUSH(&halted, thread);
        }
    }
    thread_list_unlock();
    VECTOR_EACH (thread, &halted) {
        thread_poll(self);
        wake_if_released(*thread);
        (*thread)->pins--;
    }
    VECTOR_FREE(&halted);
}

void thread_set_suspended_by_program(Thread *target, bool suspended) {
    thread_list_lock();
    target->suspended_by_program = suspended;
    update_suspension(target);
    thread_list_unlock();
    wake_if_released(target);
    if (target->turn && !suspended) {
        thread_wake(target);
    } else if (target->turn && target == current_thread) {
        turn_await_resumption(target);
    }
}

void thread_request_throw(Thread *target, Object *exception) {
    target->stop_exception = exception;
    /* On the record no poll may throw it; see turn_throw_if_stopped. */
    set_request(target, REQUEST_THROW, !is_recording() && !is_replaying());
    thread_wake(target);
}

void thread_withdraw_throw(Thread *thread) {
    if (thread->stop_exception) {
        set_request(thread, REQUEST_THROW, false);
        thread->stop_exception = NULL;
    }
}

/* For a thread that is not listed yet, and so gets no requests. */
static void lock_between_safepoints(void) {
    thread_list_lock();
    while (safepoint_owner) {
        uint32_t ended = safepoints_ended;
        thread_list_unlock();
        futex_wait(&safepoints_ended, ended);
        thread_list_lock();
    }
}

/* With the lock. */
static uint32_t new_lock_word(void) {
    if (free_lock_words.count) {
        return VECTOR_POP(&free_lock_words);
    }
    last_lock_word += 1 << LOCK_THREAD_SHIFT;
    return last_lock_word;
}

void thread_take_lock_word(Thread *context, uint32_t word) {
    thread_list_lock();
    if (word) {
        VECTOR_PUSH(&free_lock_words, context->lock_word);
    }
    context->lock_word = word ? word : new_lock_word();
    thread_list_unlock();
}

bool thread_lock_words_are_scarce(void) {
    enum { KEPT_FOR_PLATFORM_THREADS = 1 << 20 }; /* more than a system would start */
    if (LIKELY(last_lock_word >> LOCK_THREAD_SHIFT <
               (UINT32_MAX >> LOCK_THREAD_SHIFT) - KEPT_FOR_PLATFORM_THREADS)) {
        return false;
    }
    thread_list_lock();
    bool are_scarce = !free_lock_words.count;
    thread_list_unlock();
    return are_scarce;
}

void thread_list_add(Thread *self, Thread *thread) {
    if (self) {
        lock_when_free_to_run(self);
    } else {
        lock_between_safepoints();
    }
    thread->lock_word = new_lock_word();
    thread->next = thread_list;
    if (thread_list) {
        thread_list->previous = thread;
    }
    thread_list = thread;
    thread_list_unlock();
}

void thread_list_remove(Thread *self, Thread *thread) {
    thread_list_lock();
    thread->is_leaving = true;
    update_suspension(thread);
    thread_list_unlock();
    lock_when_free_to_run(self);
    if (thread->previous) {
        thread->previous->next = thread->next;
    } else {
        thread_list = thread->next;
    }
    if (thread->next) {
        thread->next->previous = thread->previous;
    }
    thread->object = NULL;
    thread->place = THREAD_BLOCKED;
    VECTOR_PUSH(&free_lock_words, thread->lock_word);
    VECTOR_PUSH(&ended_threads, thread);
    if (!thread->daemon) {
        condition_wake_all(&user_thread_ended);
    }
    thread_list_unlock();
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
        condition_await(thread, &user_thread_ended, &lock);
    }
    thread_list_unlock();
}
