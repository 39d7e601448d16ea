/* The tie between a Thread and its java.lang.Thread, and the status that Java reads there. Nothing
   here collects. */
#pragma once

#include "vm/threads/thread.h"

/* Makes the object the thread's, alive and runnable; and undoes that. Neither collects. */
void thread_object_bind(Thread *thread, Object *object);
void thread_object_unbind(Thread *thread);
/* Whether the program may list it: a platform thread that is constructed, and has not ended. */
bool thread_is_live(const Thread *thread);
/* Sets the interrupt flag, and wakes the thread. Does not collect. */
void thread_object_interrupt(Thread *target);
