/* Running a back end to a moment, and standing there.

   The clock's alarm only marks the top frame. The stop itself is made where a breakpoint's would
   be, after the instruction's own events, so that it is like any other stop in every way. */
#pragma once

#include "protocol/server/command.h"
#include "vm/debug/back_end.h"
#include "vm/debug/threads.h"

/* What requests do at present. Needs no lock. */
extern BackEndMode run_requests;
/* The alarm has rung, and run_on_instruction is due. */
extern bool run_has_rung;

/* Takes over a replay's output and its end. */
void run_initialize(void);

/* As moment_of, but also for a thread that has no frames, or for none. */
Moment run_moment(Thread *thread);
/* The moment and the frame of the instruction that the thread is running. For a native or an atomic
   method, which no run can stop in, they are the call's. */
Moment run_instruction_moment(Thread *thread);
FrameCursor run_instruction_frame(Thread *thread);
/* The context that is halted on behalf of all, or NULL while the back end runs. It needs the
   debugger's lock. Objects can move. */
Thread *run_standing_thread(void);

JdwpError run_serve_when(Command *command);
JdwpError run_serve_run(Command *command);
JdwpError run_serve_interrupt(Command *command);

/* These need the debugger's lock, and objects can move. */
void run_cancel(void);
/* Has a checkpoint taken before the next instruction. */
void run_ask_for_checkpoint(void);
/* Only for the thread whose turn it is. */
void run_update_alarm(void);

/* Whether throws must be observed, since the run may end at one. */
bool run_awaits_throw(void);

/* On the thread whose turn it is, which may stand in each. The caller is among the `readers`. */
void run_on_instruction(DebugThread *record);
void run_on_throw(DebugThread *record);
void run_on_resolved(DebugThread *record);
