/* java.lang.Thread's side of a thread's life. */
#pragma once

#include "vm/runtime/thread.h"

/* Makes the object the thread's, alive and runnable; and undoes that. Neither collects. */
void thread_object_bind(Thread *thread, Object *object);
void thread_object_unbind(Thread *thread);
/* Whether the program may see the thread: its object is constructed, and it has not ended. */
bool thread_is_live(const Thread *thread);
/* A daemon in the system group, not yet started. */
Object *thread_object_new_system(Thread *thread, const char *name);
/* The main thread's, which the library itself adds to its group. */
bool thread_object_create_main(Thread *thread);

/* Gives the calling OS thread its Java name. */
void thread_object_name_native(Thread *thread);
void thread_object_run(Thread *thread);
/* Whether the program's own code deals with the thread's uncaught exceptions. Otherwise the library
   prints their stack traces. Does not collect. */
bool thread_object_has_handler(const Thread *thread);
/* These two leave nothing pending. */
void thread_object_dispatch_uncaught(Thread *thread, Handle exception);
void thread_object_exit(Thread *thread);

/* Sets the interrupt flag, and wakes the thread. Does not collect. */
void thread_object_interrupt(Thread *target);
