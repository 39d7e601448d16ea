/* The roots in a stopped thread.

   A server may have thousands of threads that sleep through many collections. So for a thread that
   is blocked or in native code, a minor collection remembers where its frames point into the young
   generation, and until the thread has run again the next ones visit only those places. */
#pragma once

#include "vm/threads/thread.h"

/* Its handles, monitors and fields: all but its frames. */
void thread_visit_own_roots(Thread *thread, RootVisitor *visitor);
/* All of them. */
void thread_visit_roots(Thread *thread, RootVisitor *visitor);
/* At least those that point into the young generation. Returns the number of frames scanned. */
size_t thread_visit_young_roots(Thread *thread, RootVisitor *visitor);
/* For a full collection, which moves objects without regard to the remembered places. */
void thread_forget_young_roots(Thread *thread);
