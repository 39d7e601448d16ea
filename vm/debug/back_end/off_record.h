/* Running Java for a debugger without changing the history. That is always done in a fork, which
   has left the record and is thrown away. */
#pragma once

#include "protocol/server/command.h"
#include "vm/debug/threads.h"

JdwpError off_record_serve(Command *command);

/* Whether that can be done for a thread that is at no event. */
bool off_record_can_lend_turn(const DebugThread *record);
/* Has the thread run the call that it has been handed, although it is not its turn. */
void off_record_lend_turn(DebugThread *record);

/* Whether Java that a debugger runs here would become part of the history. */
bool off_record_is_needed(void);

/* Appends its findings to `out`. */
typedef void Experiment(void *argument, Buffer *out);

/* Runs the experiment in a fork, on this thread, and waits for its findings. False, with the reason
   in `out`, if there are none. Objects can move. */
bool off_record_try(Thread *thread, Experiment *experiment, void *argument, Buffer *out);
