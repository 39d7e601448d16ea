/* What vm/continuations needs from the layers above it, which define these functions. */
#pragma once

#include "vm/interp/hooks.h"

/* ---- vm/jdk ---- */

/* Makes a service thread, started by the first call, look for virtual threads that can go on again;
   see virtual_thread_claim_resumed. Does not collect. */
void rescheduler_wake(void);

/* ---- vm/jni ---- */

/* Whether native code has entered a monitor, and returned without leaving it. */
bool jni_holds_monitors(const Thread *thread);

/* ---- vm/debug; see debug.h ---- */

/* Each runs on the virtual thread's own context, on a carrier, if the context has ever
   been retained or if debug_wants(DEBUG_VIRTUAL_THREADS). A thread's order is mount, start, any
   number of unmounts and mounts, then end.

   After the first two, a context that is suspended gives up its carrier, and is mounted again once
   it has been resumed. */
void debug_on_virtual_mount(Thread *thread); /* its frames are in place */
void debug_on_virtual_start(Thread *thread); /* it has no frames yet */
/* A retained context has its frames, all interpreted; any other has none. Must not poll. */
void debug_on_virtual_unmount(Thread *thread);
/* A context that has ever been retained is freed afterwards. */
void debug_on_virtual_end(Thread *thread);

/* ---- vm/dump; see dump.h ---- */

/* Before the thread's uncaught-exception handler runs, since that may end the process. */
void dump_on_uncaught(Thread *thread, Handle exception);
/* After it, so that the report follows the stack trace. */
void dump_report_uncaught(Handle exception);
