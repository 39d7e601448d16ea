/* The part of HotSpot's -Xlog that Vitro has: collections, and the loading of classes. */
#pragma once

#include <stdio.h>

#include "protocol/support/base.h"

typedef struct Log {
    bool enabled;
    FILE *file; /* NULL for standard output */
} Log;

extern Log gc_log;
extern Log class_log;

/* Prints what the VM itself has to say, and flushes it. A recording keeps what goes to standard
   output or error, for its replay to print again. */
void print_notice(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* One line in HotSpot's form, enabled or not. */
void log_print(const Log *log, const char *tags, const char *format, ...) PRINTF_LIKE(3);

/* The actions of -Xlog:SELECTORS[:OUTPUT[:...]], which ignores other logs, and of -Xloggc:FILE. */
const char *log_configure(const char *value);
const char *log_collections_to_file(const char *path);

/* On the monotonic clock, in nanoseconds. Logs and the JDK's tools count uptime from it. */
extern uint64_t vm_start_time;
