/* Unsafe may touch a mapped file that has been cut short, or whose disk is full. As on HotSpot the
   access is skipped, and the thread throws an InternalError at its next poll. */
#pragma once

#include <signal.h>
#include <stdbool.h>

#include "vm/core/types.h"

/* For a signal handler. True when the signal was such a fault, and the thread may go on. */
bool memory_fault_absorb(const siginfo_t *details, ucontext_t *context);
/* The ring of a replay's EVENT_MEMORY_FAULT. */
void memory_fault_replay(Thread *thread);
