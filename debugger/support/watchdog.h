/* A process that cleans up after vdb, should that die without warning. */
#pragma once

#include <sys/types.h>

typedef struct Watchdog {
    pid_t pid;
    int lifeline; /* a pipe to it, or -1 if it could not be started */
} Watchdog;

/* `clean_up` runs in a fork of the present process. */
Watchdog watchdog_start(void (*clean_up)(const void *context), const void *context);
/* Ends it, without its having done anything. */
void watchdog_dismiss(Watchdog watchdog);
