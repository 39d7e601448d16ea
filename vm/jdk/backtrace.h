/* The stack trace inside a Throwable. */
#pragma once

#include "vm/runtime/types.h"

/* Records the thread's frames. Runs no Java code and leaves the pending exception as it is; on a
   full heap the trace is just empty. */
void backtrace_fill(Thread *thread, Handle throwable);

/* A method's place in a trace; `body` is NULL in a native method. */
typedef struct TraceFrame {
    Method *method;
    Body *body;
    int32_t bci;
} TraceFrame;

/* Fills a java.lang.StackTraceElement. Something else must keep the frame's class alive. */
bool trace_element_fill(Thread *thread, Handle element, TraceFrame frame);
/* The StackTraceElement[] of frames, on the same condition. */
Object *trace_elements_new(Thread *thread, const TraceFrame *frames, size_t count);

/* The detail message for a NullPointerException that the instruction at `bci` threw, for the caller
   to free; NULL when there is none. */
char *null_pointer_message(Body *body, unsigned bci);
