/* Java code that runs for a debugger, on threads that it neither sees nor suspends. */
#pragma once

#include "vm/core/object.h"
#include "vm/library/upcalls.h"

/* Calls a method without arguments on a thread of its own, and drops whatever it throws. False if
   the system has no thread to spare. Does not collect. */
bool call_on_new_thread(Upcall method, Object *receiver);
