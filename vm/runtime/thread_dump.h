/* Every thread's stack and monitors on standard output, in the form that SIGQUIT gives on HotSpot
   and that thread-dump viewers read. */
#pragma once

#include "vm/runtime/types.h"

void thread_dump_print(Thread *thread);
