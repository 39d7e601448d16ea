/* Every thread's stack and monitors, in the form that SIGQUIT gives on HotSpot
   and that thread-dump viewers read. */
#pragma once

#include "vm/core/types.h"

void thread_dump_append(Thread *thread, Buffer *out);
/* Parts of that, at a safepoint. The second leaves out the threads of the system's group. */
void thread_dump_append_deadlocks(Buffer *out);
void thread_dump_append_user_threads(Buffer *out);
/* To standard output, and into a recording. */
void thread_dump_print(Thread *thread);
