/* Sleeping, parking and interruption. */
#pragma once

#include "vm/host/mutex.h"
#include "vm/threads/thread.h"

enum { NO_DEADLINE = 0, MILLISECOND = 1000000, SECOND = 1000 * MILLISECOND };

/* A deadline on the monotonic clock, saturating. */
uint64_t deadline_after(int64_t amount, int64_t nanoseconds_each);

/* A mounted virtual thread shares its platform thread's, since the library wakes it through that.
 */
static inline _Atomic uint32_t *thread_wakeups(const Thread *thread) {
    return &thread->platform->wakeups;
}

/* Blocks, outside, until thread_wake has been called since `wakeups` was read from there, or
   until the deadline. False once the deadline has passed. Callers loop on their own condition. */
bool thread_block(Thread *thread, uint32_t wakeups, uint64_t deadline);
void thread_wake(Thread *target); /* does not collect */

/* A condition variable for the VM's threads, guarded by a mutex. Unlike pthread's it blocks through
   thread_block, so it serves in recordings and replays. A zeroed one is ready for use. */
typedef VECTOR(Thread *) Condition;

/* Gives up the mutex and blocks, outside. It may return for no reason. */
void condition_await(Thread *thread, Condition *condition, Mutex *mutex);
/* With the mutex. Does not collect. */
void condition_wake_all(Condition *condition);

bool thread_is_interrupted(const Thread *thread);
/* Clears a set interrupt flag and throws InterruptedException; the message may be NULL. */
bool thread_throw_if_interrupted(Thread *thread, const char *message);

/* As Thread.sleep and Unsafe.park, with their exceptions. */
void thread_sleep(Thread *thread, int64_t amount, int64_t nanoseconds_each);
void thread_park(Thread *thread, bool absolute, int64_t time);
void thread_unpark(Thread *target); /* does not collect */
