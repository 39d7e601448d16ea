#include "vm/threads/park.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/outside/outside.h"
#include "vm/threads/hooks.h"
#include "vm/threads/turn_parts.h"

uint64_t deadline_after(int64_t amount, int64_t nanoseconds_each) {
    int64_t longest = INT64_MAX / 2 / nanoseconds_each;
    return monotonic_nanoseconds() + (uint64_t)(SMALLER(amount, longest) * nanoseconds_each);
}

/* Either the sleeper sees the new count, or the waker sees that it is asleep. */
static bool sleep_for_wakeup(Thread *platform, uint32_t wakeups, uint64_t deadline) {
    struct timespec limit = {(time_t)(deadline / SECOND), (long)(deadline % SECOND)};
    platform->is_asleep = true;
    bool timed_out = syscall(SYS_futex, &platform->wakeups, FUTEX_WAIT_BITSET_PRIVATE, wakeups,
                             deadline ? &limit : NULL, NULL, FUTEX_BITSET_MATCH_ANY) &&
                     errno == ETIMEDOUT;
    platform->is_asleep = false;
    return !timed_out;
}

bool thread_block(Thread *thread, uint32_t wakeups, uint64_t deadline) {
    Thread *platform = thread->platform;
    if (UNLIKELY(platform->turn)) {
        return turn_block(thread, wakeups, deadline);
    }
    thread_leave(thread, THREAD_BLOCKED);
    bool in_time = sleep_for_wakeup(platform, wakeups, deadline);
    thread_enter(thread);
    return in_time;
}

void thread_wake(Thread *target) {
    Thread *platform = target->platform;
    platform->wakeups++;
    if (UNLIKELY(platform->turn)) {
        turn_wake(platform);
    } else if (platform->is_asleep && atomic_exchange(&platform->is_asleep, false)) {
        platform->wakeups++; /* it may have seen the first, and be on its way to sleep again */
        syscall(SYS_futex, &platform->wakeups, FUTEX_WAKE_PRIVATE, 1);
    }
}

void condition_await(Thread *thread, Condition *condition, Mutex *mutex) {
    uint32_t wakeups = *thread_wakeups(thread);
    VECTOR_PUSH(condition, thread);
    mutex_unlock(mutex);
    thread_block(thread, wakeups, NO_DEADLINE);
    mutex_lock(mutex);
    for (size_t i = condition->count; i--;) {
        if (condition->items[i] == thread) {
            VECTOR_SWAP_REMOVE(condition, i);
        }
    }
}

void condition_wake_all(Condition *condition) {
    VECTOR_EACH (thread, condition) {
        thread_wake(*thread);
    }
    condition->count = 0;
}

static _Atomic uint8_t *interrupt_flag(const Thread *thread) {
    return thread_object_interrupt_flag(thread->platform->object);
}

bool thread_is_interrupted(const Thread *thread) {
    return thread->object && *interrupt_flag(thread);
}

bool thread_throw_if_interrupted(Thread *thread, const char *message) {
    if (!thread_is_interrupted(thread)) {
        return false;
    }
    *interrupt_flag(thread) = false;
    if (UNLIKELY(thread->stop_exception && thread->turn)) {
        turn_throw_if_stopped(thread);
    } else {
        throw_new(thread, "java/lang/InterruptedException", message ? "%s" : NULL, message);
    }
    return true;
}

static bool pause_blocked(Thread *thread, uint32_t wakeups, uint64_t deadline) {
    debug_begin_pause(thread);
    bool was_woken = thread_block(thread, wakeups, deadline);
    debug_end_pause(thread);
    return was_woken;
}

void thread_sleep(Thread *thread, int64_t amount, int64_t nanoseconds_each) {
    if (amount < 0) {
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
        return;
    }
    uint64_t deadline = deadline_after(amount, nanoseconds_each);
    thread->waited_count++;
    thread_set_status(thread, STATUS_SLEEPING);
    uint32_t wakeups = *thread_wakeups(thread);
    while (!thread_is_interrupted(thread) && pause_blocked(thread, wakeups, deadline)) {
        wakeups = *thread_wakeups(thread);
    }
    thread_set_status(thread, STATUS_RUNNABLE);
    thread_throw_if_interrupted(thread, "sleep interrupted");
}

static bool take_permit(Thread *thread) {
    bool had_permit = atomic_exchange(&thread->platform->permit, false);
    thread->permits_taken += had_permit;
    return had_permit;
}

void thread_park(Thread *thread, bool absolute, int64_t time) {
    int64_t amount = absolute && time > 0 ? time - outside_recorded_milliseconds() : time;
    if (take_permit(thread) || amount < 0 || (absolute && !amount)) {
        return;
    }
    uint64_t deadline = amount ? deadline_after(amount, absolute ? MILLISECOND : 1) : NO_DEADLINE;
    thread->waited_count++;
    thread_set_status(thread, deadline ? STATUS_TIMED_PARKED : STATUS_PARKED);
    uint32_t wakeups = *thread_wakeups(thread);
    while (!thread->platform->permit && !thread_is_interrupted(thread) &&
           pause_blocked(thread, wakeups, deadline)) {
        wakeups = *thread_wakeups(thread);
    }
    take_permit(thread);
    thread_set_status(thread, STATUS_RUNNABLE);
}

void thread_unpark(Thread *target) {
    target->platform->permit = true;
    thread_wake(target);
}
