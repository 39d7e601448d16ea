/* Running totals that only monitoring tools read. */
#pragma once

#include "vm/threads/thread.h"

extern struct Counters {
    _Atomic uint64_t threads_started;
    _Atomic uint64_t threads_peak;
    _Atomic uint64_t classes_loaded;
    _Atomic uint64_t class_file_bytes;
    _Atomic uint64_t compilations;
    _Atomic uint64_t compile_nanoseconds;
    bool times_contention;
} counters;

/* For each Java thread: +1 as it starts or attaches, and -1 as it ends. */
void counters_change_threads(int change);

/* The thread's times, counting what it has so far spent in its present status. */
struct StatusTimes counters_status_times(const Thread *thread, ThreadStatus status);
