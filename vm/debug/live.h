/* The running VM as a Target. Its operations run inside, on the calling thread. */
#pragma once

#include "vm/debug/threads.h"

extern Target live_target;

/* For the owner of a safepoint. Between these the reading operations need no `enter`, neither poll
   nor collect, and can read every Java thread's frames. Ids are those that a connected debugger
   knows; without one they are forgotten at the end. */
Target *live_snapshot_begin(Thread *self);
void live_snapshot_end(void);

/* The thread has reached an instruction while PopFrames runs it. True if it has jumped there and
   been resumed since, so that the instruction's breakpoints are still to be reported. */
bool live_on_popped_instruction(DebugThread *record);
/* Carries out `record->jump`, on the thread itself. */
void live_on_jump(DebugThread *record);
