/* What vm/jdk needs from the layers above it, which define these functions. */
#pragma once

#include <jni.h>

#include "vm/interp/hooks.h"

/* ---- vm/jni ---- */

/* Closes the scope and makes a local reference outside it. */
jobject local_escape(HandleScope *scope, Object *object);
bool jni_version_is_supported(jint version);
/* What a recorded program's own libraries call in place of the C library's function of this name,
   so that their output is recorded. NULL for most. */
void *script_output_replacement(const char *name);

/* ---- vm/debug; see debug.h ---- */

/* Called while it is wanted, and whenever thread->debug is set. */
void debug_on_thread_end(Thread *thread);

/* Always called, before Thread.resume. As on HotSpot, that waits while a debugger has the target
   suspended, so the program can rely on it to be running afterwards. */
void debug_before_resume(Thread *thread, Handle target);
/* Whether a command is waiting for this retained context to run. Does not collect. */
bool debug_is_waiting_for(const Thread *context);

/* ---- vm/start ---- */

/* Tells the debugger, stops all threads and ends the process. */
_Noreturn void vm_exit(Thread *thread, int status);
