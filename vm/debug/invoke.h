/* A debugger's calls, which run on top of the frames of a thread that is halted at an event or in a
   pause (pause.h). */
#pragma once

#include "vm/debug/threads.h"

/* Checks the call, hands it to its thread and resumes that. Needs the debugger's lock. */
JdwpError invoke_start(TargetCall *call, const TargetInvoke *invoke);
/* Where a thread waits after an event has suspended it: runs calls until it is resumed. */
void invoke_serve(DebugThread *record);

/* What a call must put back. */
typedef struct SavedThreadState {
    Handle exception;
    Handle noticed_exception;
    ThreadStatus status;
    bool had_permit;
    unsigned permits_taken;
} SavedThreadState;

/* Sets aside the thread's permit and, in the caller's handle scope, its pending exception. Opens
   the stack reserve. */
SavedThreadState invoke_begin(Thread *thread);
void invoke_end(Thread *thread, SavedThreadState saved);
/* Calls any method with no access check. A constructor gives its new object. */
Value invoke_call(Thread *thread, Method *method, Handle receiver, const Value *arguments,
                  bool is_virtual);
