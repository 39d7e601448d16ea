/* The debugger's part in starting and ending the VM.

   This layer also defines the debug_* functions that the layers below declare in their hooks.h.
   Each runs on the thread concerned, inside and with its frames walkable. It may suspend the thread
   and run invokes, so objects move; a pending exception survives it. Unless a comment says
   otherwise, the VM calls one only while debug_wants it. */
#pragma once

#include "vm/jni/hooks.h"
#include "vm/threads/walker.h"

/* Always called, before the library starts. False, with the reason printed, ends the VM. */
bool debug_initialize(void);
/* Always called, once the library is up and before agents' premain and the main class. False, with
   the reason printed, ends the VM. */
bool debug_on_vm_start(Thread *thread);
/* Always called, just before the process ends. */
void debug_on_vm_death(Thread *thread);
