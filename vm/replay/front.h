/* The *front*: the process that gives a debugger a history to move in. It is a JDWP proxy that runs
   no Java. It owns the client's connection, its requests and the checkpoints, and passes each query
   to a back end that stands at the present; see docs/architecture.md.

   With -XX:Replay the process that was started becomes the front, and with -XX:Record it stays the
   program's. Every back end ends when its socket is closed, so none outlives the front. */
#pragma once

#include "protocol/support/base.h"

/* Comes before the VM is created, once the recording is open. If the options ask for a debugger, it
   forks, and returns only in the back end. False, with the reason printed, on failure. */
bool front_start(void);

/* For VirtualMachine.Exit: once the client has been answered, everything ends with this status. */
void front_exit_with(int status);
