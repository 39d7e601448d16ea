/* A pause is a stretch in which a thread holds nothing of the VM's: a poll in Java code, a sleep or
   a park. If a debugger suspends it there, it can run that debugger's calls without an event. */
#pragma once

#include "vm/runtime/thread.h"

void debug_begin_pause(Thread *thread); /* does not collect */
/* Runs the calls. A pending exception survives them. */
void debug_end_pause(Thread *thread);
