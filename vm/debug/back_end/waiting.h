/* Requests that name a class or an object which the history has yet to make. The command that sets
   one is kept, and is tried again when that class has been prepared or that object allocated. */
#pragma once

#include "protocol/server/command.h"
#include "vm/threads/thread.h"

/* Serves SetRequest and PlaceCondition, and the public commands with regard to what waits. */
Dispatch waiting_serve;
/* Needs the debugger's lock. */
void waiting_drop_all(void);

/* On the thread that has made it. Objects can move. */
void waiting_on_class(Thread *thread, const Class *class);
/* Sets the births' alarm from what is awaited now. */
void waiting_update_alarm(void);
