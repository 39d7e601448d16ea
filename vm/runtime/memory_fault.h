/* Unsafe may touch a mapped file that has been cut short, or whose disk is full. As on HotSpot the
   access is skipped, and the thread throws an InternalError at its next poll. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* For a signal handler. True when the signal was such a fault, and the thread may go on. */
bool memory_fault_absorb(const siginfo_t *details, ucontext_t *context);

/* A hook, which the compiler's back end supplies: makes the context go on after the instruction
   that faulted. False if it cannot. */
bool machine_skip_instruction(ucontext_t *context);
