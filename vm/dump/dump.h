/* Where the VM calls the post-mortem dump writer. Each call runs on the thread concerned, with its
   frames intact, and may stop the world. None runs Java code or allocates in the heap. */
#pragma once

#include "include/target.h"
#include "vm/runtime/types.h"

/* Reads the options. False, with the reason printed, ends the VM. */
bool dump_initialize(void);

/* The VM has just made the pending StackOverflowError or OutOfMemoryError. The stack reserve is
   open. */
void dump_on_overflow(Thread *thread);
void dump_on_out_of_memory(Thread *thread);
/* Any throw, while exception_observers is not 0. */
void dump_on_throw(Thread *thread);
/* Before the thread's uncaught-exception handler runs, since that may end the process. */
void dump_on_uncaught(Thread *thread, Handle exception);
/* After it, so that the report follows the stack trace. */
void dump_report_uncaught(Handle exception);

/* A debugger's request; see `dump` in target.h. */
JdwpError dump_on_request(TargetCall *call, const char *path, JdwpId thread, bool full_heap,
                          const char **out);
