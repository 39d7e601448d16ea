/* The running VM as a Target. Its operations run inside, on the calling thread. */
#pragma once

#include "vm/debug/threads.h"

extern Target live_target;

/* For the owner of a safepoint. Between these the reading operations need no `enter`, neither poll
   nor collect, and can read every Java thread's frames. Ids are those that a connected debugger
   knows; without one they are forgotten at the end. */
Target *live_snapshot_begin(Thread *self);
void live_snapshot_end(void);

/* Every strong root, those that a path would rather start from first. */
void live_heap_roots(TargetCall *call,
                     void (*visit)(void *context, TargetRoot root, JdwpValue object),
                     void *context);

/* The thread has reached an instruction while PopFrames runs it. */
void live_on_popped_instruction(DebugThread *record);
