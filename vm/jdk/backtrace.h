/* The stack trace inside a Throwable. */
#pragma once

#include "vm/runtime/types.h"

/* Records the thread's frames. Runs no Java code and leaves the pending exception as it is; on a
   full heap the trace is just empty. */
void backtrace_fill(Thread *thread, Handle throwable);

/* The detail message for a NullPointerException that the instruction at `bci` threw, for the caller
   to free; NULL when there is none. */
char *null_pointer_message(Body *body, unsigned bci);
