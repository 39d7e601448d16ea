/* A virtual thread that is suspended at a breakpoint or a step gives way: it leaves its carrier to
   the other threads, and is mounted again once it has been resumed. To the debugger it stands at
   its event all the while. It stays where it is for as long as the whole VM is suspended. */
#pragma once

#include "vm/debug/threads.h"

/* On the thread itself, after reporting its arrival at an instruction with `may_give_way` set.
   Returns once the thread has been resumed; or not at all, and notifications_after_giving_way is
   called in its place. */
void virtual_threads_stand_at_event(DebugThread *record, int32_t bci);
/* Whether it has unmounted within the library's own code, which must go on from exactly there.
   Needs the debugger's lock. */
bool virtual_threads_is_in_library(const DebugThread *record);

/* ---- notifications.c ---- */

/* Reports what the instruction is about to do. */
void notifications_after_giving_way(DebugThread *record);
void notifications_on_death(Thread *thread);
