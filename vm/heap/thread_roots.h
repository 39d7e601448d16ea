/* The roots in a stopped thread. */
#pragma once

#include "vm/runtime/thread.h"

/* Its handles, monitors and fields: all but its frames. */
void thread_visit_own_roots(Thread *thread, RootVisitor *visitor);
