/* Forks of a back end. All Java threads of a replay run on one OS thread, and that one forks, so
   the child is a whole VM but for its service threads, which it starts anew. */
#pragma once

#include "protocol/server/command.h"
#include "vm/outside/clock.h"
#include "vm/threads/thread.h"

/* On the OS thread that runs Java. */
void copies_initialize(void);

JdwpError copies_serve_fork(Command *command);
JdwpError copies_serve_pace(Command *command);

/* The rest are for the thread whose turn it is, with the debugger's lock. */

/* Announces a bare copy. True in the copy, where every thread is suspended, and the caller is to
   stand as at an event. */
bool copies_take_checkpoint(Thread *thread, Moment now);
/* As fork. The child has no server, and must end soon; this also works in a recorder. */
pid_t copies_fork_briefly(Thread *thread);
