/* The stack trace inside a Throwable. */
#pragma once

#include "vm/threads/walker.h"

/* A frame's place, in one word that stays good for as long as its class lives. */
typedef uint64_t TraceFrame;

TraceFrame trace_frame_of(const FrameCursor *frame);
const Method *trace_frame_method(TraceFrame frame);

/* The most frames that a trace shows. */
size_t trace_depth_limit(void);

/* Fills a java.lang.StackTraceElement. Something else must keep the frame's class alive. */
bool trace_element_fill(Thread *thread, Handle element, TraceFrame frame);
/* The StackTraceElement[] of frames, on the same condition. */
Object *trace_elements_new(Thread *thread, const TraceFrame *frames, size_t count);

/* The detail message for a NullPointerException that the instruction at `bci` threw, for the caller
   to free; NULL when there is none. */
char *null_pointer_message(Body *body, unsigned bci);
