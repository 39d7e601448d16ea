/* BACK_END_TRACE: notes one thread's instructions, or the allocation of one object.

   The traced thread interprets, and is looked at before each instruction, but for the time that it
   spends in frames above the trace's height. A trace that has noted much leaps most of the way to
   the run's end, where the front is most likely to find what it wants, and begins again there. */
#pragma once

#include "protocol/server/command.h"
#include "vm/debug/threads.h"
#include "vm/outside/clock.h"

JdwpError trace_serve_heights(Command *command);
JdwpError trace_serve(Command *command);

/* These need the debugger's lock, and objects can move. A trace lasts for one run. */
void trace_begin(Moment until);
void trace_end(void);

/* The tick at which a trace that has leapt ahead wants trace_wake; otherwise UINT64_MAX. */
uint64_t trace_wake_tick(void);
void trace_wake(Thread *thread, Moment now);

/* Whether the thread to trace has yet to start. */
bool trace_awaits_thread(void);
/* UINT64_MAX if there is none. */
uint64_t trace_awaited_birth(void);

/* On the thread concerned. The last two are only for one whose record `is_traced`. */
void trace_on_thread_start(Thread *thread);
void trace_on_birth(Thread *thread);
void trace_on_instruction(DebugThread *record, const FrameCursor *frame);
void trace_on_entry(const FrameCursor *frame);
void trace_on_frame_exit(DebugThread *record);
