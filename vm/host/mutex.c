#include "vm/host/mutex.h"

static const char *const rank_names[] = {
#define X(name) #name,
    MUTEX_RANKS(X)
#undef X
};

_Static_assert(COUNT_OF(rank_names) <= 64, "a rank is a bit of `held_ranks`");

static _Thread_local uint64_t held_ranks;

void mutex_check_in(MutexRank rank) {
    if (held_ranks >> rank) {
        fatal("lock order: %s is taken while %s is held", rank_names[rank],
              rank_names[63 - __builtin_clzll(held_ranks)]);
    }
    held_ranks |= UINT64_C(1) << rank;
}

void mutex_check_out(MutexRank rank) {
    held_ranks &= ~(UINT64_C(1) << rank);
}

bool mutex_lock_until(Mutex *mutex, const struct timespec *deadline) {
    bool is_locked = pthread_mutex_clocklock(&mutex->native, CLOCK_MONOTONIC, deadline) == 0;
    if (CHECKS_LOCK_ORDER && is_locked) {
        mutex_check_in(mutex->rank);
    }
    return is_locked;
}

/* Waking takes the mutex anew, so no later one may be held across a wait. */
static void check_wait(const Mutex *mutex) {
    if (CHECKS_LOCK_ORDER) {
        mutex_check_out(mutex->rank);
        mutex_check_in(mutex->rank);
    }
}

bool mutex_wait_until(Mutex *mutex, pthread_cond_t *condition, const struct timespec *deadline) {
    check_wait(mutex);
    return pthread_cond_clockwait(condition, &mutex->native, CLOCK_MONOTONIC, deadline) == 0;
}

void mutex_wait(Mutex *mutex, pthread_cond_t *condition) {
    check_wait(mutex);
    pthread_cond_wait(condition, &mutex->native);
}
