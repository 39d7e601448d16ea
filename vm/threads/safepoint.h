/* Stopping threads: all of them, one for a moment, or one for a debugger. Callers are inside. */
#pragma once

#include "vm/threads/thread.h"

/* Returns once every other thread is outside and cannot come in. It may first have to wait for
   another thread's safepoint, so objects can move. Calls nest. */
void safepoint_begin(Thread *self);
void safepoint_end(Thread *self);

/* Keeps one thread stopped, and alive, until thread_release. Objects can move during the wait, and
   collections still run during a hold. A thread may hold itself, which does nothing. */
void thread_hold(Thread *self, Thread *target);
void thread_release(Thread *self, Thread *target);

/* A debugger's suspension, which counts. It takes effect at the target's next poll or when it next
   passes the gate; thread_hold waits for that. A thread that suspends itself then calls
   thread_poll. None of these blocks or collects. */
void thread_suspend(Thread *target);
void thread_resume(Thread *target);
/* Has a suspended thread's OS thread do some work while it is halted at the gate, and so outside.
   Only one errand may be under way. */
typedef void Errand(Thread *thread, void *argument);
void thread_send_errand(Thread *target, Errand *work, void *argument);
/* Waking a thread takes a system call and a context switch, so with thousands it pays to put that
   off. The first resumes the target but may leave it asleep. The second must follow, and wakes all
   that have not been suspended again by the time it reaches them. It polls. */
void thread_resume_lazily(Thread *target);
void threads_wake_resumed(Thread *self);
/* Thread.suspend and Thread.resume, which do not count. */
void thread_set_suspended_by_program(Thread *target, bool suspended);
/* Thread.stop: the target throws this at its next poll in Java code. */
void thread_request_throw(Thread *target, Object *exception);
/* Makes such an exception pending in the calling thread now. */
void thread_throw_if_requested(Thread *thread);
/* Drops such an exception that the calling thread has yet to throw. */
void thread_withdraw_throw(Thread *thread);
