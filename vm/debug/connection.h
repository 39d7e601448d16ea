/* The debugger's lock, and the connection that it guards.

   One lock orders commands and event reports, and guards everything in vm/debug that says nothing
   else. Matching an event needs no lock. Unlike the VM's mutexes it is held across collections,
   which is safe because threads wait for it outside. A suspended thread never holds it. */
#pragma once

#include "include/target.h"
#include "vm/threads/thread.h"

/* Objects can move in each of these four. Locking nests. */
void debug_lock(Thread *thread);
void debug_unlock(Thread *thread);
/* Gives up the lock until some thread calls debug_wake, or for no reason at all. */
void debug_wait(Thread *thread);
/* The same; false when the time has run out. */
bool debug_wait_at_most(Thread *thread, int milliseconds);
void debug_wake(void);

/* NULL while no debugger is connected. */
extern TargetListener *_Atomic debug_listener;

/* Changes when a connection ends. */
extern _Atomic unsigned debug_session;

/* Starts a connection, which the calling thread serves. */
void debug_set_listener(TargetListener *listener);
/* Unlocks, sends what was queued on the listener, and halts if the thread is suspended. */
void debug_unlock_and_flush(Thread *thread);
/* Ends the connection, once no thread is still flushing it. */
void debug_drop_listener(void);
/* In the child of a fork, which has lost the server's thread. Frees the lock, which `owner` had. */
void debug_forget_connection(Thread *owner);
