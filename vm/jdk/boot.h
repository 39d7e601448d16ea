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
/* An embedding program's, called last by vm_exit; or NULL. */
extern void (*vm_exit_hook)(int status);

/* Global roots, NULL until the library has made them. */
extern Handle system_thread_group;
extern Handle main_thread_group;
extern Handle system_class_loader;
extern Handle platform_class_loader;

/* Those two and the boot loader, which live as long as the VM. */
bool loader_is_permanent(const Loader *loader);
/* Whether the class can never be unloaded. */
bool class_is_permanent(const Class *class);
