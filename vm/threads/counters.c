#include "vm/threads/counters.h"

struct Counters counters;

void counters_change_threads(int change) {
    static _Atomic uint64_t live;
    uint64_t now = atomic_fetch_add(&live, change) + change;
    counters.threads_started += change > 0;
    uint64_t peak = counters.threads_peak;
    while (now > peak && !atomic_compare_exchange_weak(&counters.threads_peak, &peak, now)) {
    }
}

struct StatusTimes counters_status_times(const Thread *thread, ThreadStatus status) {
    struct StatusTimes times = thread->times;
    uint64_t now = counters.times_contention ? monotonic_nanoseconds() : 0;
    uint64_t spent = now && times.since ? now - times.since : 0;
    if (status == STATUS_BLOCKED) {
        times.blocked += spent;
    } else if (status != STATUS_RUNNABLE) {
        times.waited += spent;
    }
    times.since = now;
    return times;
}
