/* java.lang.Thread's side of a thread's life. */
#pragma once

#include "vm/threads/thread.h"

/* The main thread's, which the library itself adds to its group. */
bool thread_object_create_main(Thread *thread);

/* Gives the calling OS thread its Java name. */
void thread_object_name_native(Thread *thread);
/* Whether the program's own code deals with the thread's uncaught exceptions. Otherwise the library
   prints their stack traces. Does not collect. */
bool thread_object_has_handler(const Thread *thread);

/* Constructs the java.lang.Thread of an attached thread. The name may be NULL, and a NULL group
   is the main one. */
bool thread_create_object(Thread *thread, const char *name, Handle group, bool daemon);
/* Thread.start. */
bool thread_start(Thread *thread, Handle object);
/* Starts a daemon in the system group that runs `body`, inside, in place of Thread.run. */
bool thread_start_system(Thread *thread, const char *name, void (*body)(Thread *thread));

/* Global roots, NULL until the library has made them. */
extern Handle system_thread_group;
extern Handle main_thread_group;
