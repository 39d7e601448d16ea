/* Named counters, laid out as version 2.0 of the performance data that jps, jstat and VisualVM
   read. The VM and the class library both add to them. All of this is safe on any thread. */
#pragma once

#include "protocol/support/base.h"

/* Some 10 KiB of counters, and room for a long command line. */
#define PERF_MEMORY_SIZE (64 * KIB)

/* The format fixes these numbers. */
typedef enum PerfUnits {
    PERF_NUMBER = 1,
    PERF_BYTES,
    PERF_TICKS,
    PERF_EVENTS,
    PERF_STRING,
    PERF_HERTZ
} PerfUnits;
typedef enum PerfVariability { PERF_CONSTANT = 1, PERF_MONOTONIC, PERF_VARIABLE } PerfVariability;

/* Zeroed memory for the value, which never moves: `length` bytes, or for 0 an int64_t. NULL when
   the name is taken. A counter that does not fit still works, but no tool sees it. */
void *perf_memory_add(const char *name, PerfUnits units, PerfVariability variability,
                      size_t length);

/* All PERF_MEMORY_SIZE bytes. */
const void *perf_memory(void);
/* Brings a copy up to date, in an order that is safe for its readers. */
void perf_memory_copy(void *copy);
