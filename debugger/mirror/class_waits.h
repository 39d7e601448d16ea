/* Finds the threads that wait for another to initialise a class. To JDWP they are running. */
#pragma once

#include "debugger/mirror/waits.h"

/* Fills in those of the waits that are still WAIT_NONE. */
void class_waits_find(Debuggee *debuggee, ThreadWait *waits, size_t count);
