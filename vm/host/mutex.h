/* The VM's mutexes. Each has a rank, and a thread takes them only in the order of their ranks, so
   they cannot deadlock. Sanitized builds check that at every lock. */
#pragma once

#include <pthread.h>

#include "protocol/support/base.h"

#ifdef __SANITIZE_ADDRESS__
enum { CHECKS_LOCK_ORDER = true };
#else
enum { CHECKS_LOCK_ORDER = false };
#endif

/* Outermost first. The order follows the layers, from the top down, except where a line says why.
   Unless it says so too, a mutex is held only over code that neither collects, polls nor runs
   Java. */
// clang-format off
#define MUTEX_RANKS(X)                                                                            \
    X(DEBUG_SESSION)   /* held for as long as a debugger is served */                             \
    X(DEBUGGER)        /* held across collections and calls; see vm/debug/connection.h */         \
    X(ATTACH_LISTENER)                                                                            \
    X(PERF_SAMPLER)                                                                               \
    X(PERF_FILE)                                                                                  \
    X(PERF_MEMORY)                                                                                \
    X(NOTIFICATIONS)                                                                              \
    X(INCIDENTS)                                                                                  \
    X(HANDOVERS)                                                                                  \
    X(AGENT_BASELINES)                                                                            \
    X(TRAMPOLINES)                                                                                \
    X(MODULE_CHAIN)                                                                               \
    X(SET_ASIDE)                                                                                  \
    X(COMPILED_CODE)                                                                              \
    X(VIRTUAL_OBJECTS)                                                                            \
    X(DECODED_CODE)                                                                               \
    X(INITIALIZATION)                                                                             \
    X(COLLECTOR_LISTS) /* marking a loader lists its classes, through a hook */                   \
    X(LOADERS)                                                                                    \
    X(MODULES)                                                                                    \
    X(BOOT_PATH)                                                                                  \
    X(PACKAGE_GRANTS)                                                                             \
    X(LINK_FAILURES)                                                                              \
    X(POLYMORPHIC_METHODS)                                                                        \
    X(STRING_TABLE)                                                                               \
    X(PENDING_REFERENCES)                                                                         \
    X(HEAP_SIZE)                                                                                  \
    X(COLLECTOR_POOL)                                                                             \
    X(METASPACE)                                                                                  \
    X(THREAD_LIST)                                                                                \
    X(MONITOR_TABLE)                                                                              \
    X(MONITOR_QUEUE)                                                                              \
    X(UNBLOCKED_LIST)  /* monitors unblock virtual threads, through a hook */                     \
    X(TOKEN)           /* a recording's; waking any thread takes it */                            \
    X(ROOTS)           /* monitors make weak roots, through a hook */                             \
    X(CHILD_OUTPUT)                                                                               \
    X(NATIVE_OUTPUT)   /* whatever prints may need it */                                          \
    X(SYMBOLS)
// clang-format on

typedef enum MutexRank {
#define X(name) RANK_##name,
    MUTEX_RANKS(X)
#undef X
} MutexRank;

typedef struct Mutex {
    pthread_mutex_t native;
    MutexRank rank;
} Mutex;

#define MUTEX(rank) \
    { PTHREAD_MUTEX_INITIALIZER, RANK_##rank }

/* Aborts if the calling thread holds a mutex of this rank or a later one. */
void mutex_check_in(MutexRank rank);
void mutex_check_out(MutexRank rank);

static inline void mutex_lock(Mutex *mutex) {
    if (CHECKS_LOCK_ORDER) {
        mutex_check_in(mutex->rank);
    }
    pthread_mutex_lock(&mutex->native);
}

static inline void mutex_unlock(Mutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
    if (CHECKS_LOCK_ORDER) {
        mutex_check_out(mutex->rank);
    }
}

/* These two give false when the deadline, on the monotonic clock, has passed. */
bool mutex_lock_until(Mutex *mutex, const struct timespec *deadline);
bool mutex_wait_until(Mutex *mutex, pthread_cond_t *condition, const struct timespec *deadline);
/* Gives up the mutex until the condition is signalled, or for no reason at all. */
void mutex_wait(Mutex *mutex, pthread_cond_t *condition);
