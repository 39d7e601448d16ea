/* Every thread's stack and monitors, in the form that SIGQUIT gives on HotSpot
   and that thread-dump viewers read. */
#pragma once

#include "vm/core/types.h"

void thread_dump_append(Thread *thread, Buffer *out);
/* To standard output. */
void thread_dump_print(Thread *thread);
