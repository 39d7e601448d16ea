/* Starting and ending the class library. */
#pragma once

#include "vm/runtime/types.h"

/* With the options parsed: makes the caller the main thread, inside, and runs the library's
   start-up through the system class loader. NULL, with the reason printed, on failure. */
Thread *vm_boot(void);

/* DestroyJavaVM: waits for the other threads, and runs the shutdown hooks. */
void vm_shut_down(Thread *thread);
/* Tells the debugger, stops all threads and ends the process. */
_Noreturn void vm_exit(Thread *thread, int status);

/* Global roots, NULL until the library has made them. */
extern Handle system_thread_group;
extern Handle main_thread_group;
extern Handle system_class_loader;
extern Handle platform_class_loader;

/* Steps of vm_boot that other files provide. */

/* Opens libjava, before any Java code runs. False with the reason printed. */
bool native_open_library(void);
/* Starts signal dispatch, after the library's first phase. */
bool signals_start(Thread *thread);
