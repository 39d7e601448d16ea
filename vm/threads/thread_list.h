/* Membership of the thread list, for the life cycle. */
#pragma once

#include "vm/threads/thread.h"

/* Lists `thread` and gives it a lock word. `self` is the caller, or NULL when it lists itself. */
void thread_list_add(Thread *self, Thread *thread);
/* Takes a thread off the list; it is freed at a later safepoint. */
void thread_list_remove(Thread *self, Thread *thread);
