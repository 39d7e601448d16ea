/* The library catches a virtual thread's uncaught exception itself, so the dump writer is told of
   it from that handler; see virtual_thread_on_uncaught in interp/hooks.h. */
#pragma once

#include "vm/core/types.h"

/* Makes sure of that even if the handler's frame is compiled. Does not collect. */
void virtual_thread_expect_uncaught(Thread *thread);
