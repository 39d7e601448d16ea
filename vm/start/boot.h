/* Starting and ending the class library. */
#pragma once

#include "vm/core/types.h"
#include "vm/jdk/hooks.h"

/* With the options parsed: makes the caller the main thread, inside, and runs the library's
   start-up through the system class loader. NULL, with the reason printed, on failure. */
Thread *vm_boot(void);

/* DestroyJavaVM: waits for the other threads, and runs the shutdown hooks. */
void vm_shut_down(Thread *thread);
/* An embedding program's, called last by vm_exit; or NULL. */
extern void (*vm_exit_hook)(int status);
