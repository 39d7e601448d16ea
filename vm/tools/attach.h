/* The VM's side of the JDK's Attach API, which jcmd, jstack and libraries that load their own agent
   use. A tool leaves a trigger file and sends SIGQUIT; the VM then listens on a socket in /tmp,
   for its own user only. */
#pragma once

#include "vm/core/types.h"

/* Removes a socket that an earlier process with our id has left. */
void attach_prepare_process(void);
/* Whether a SIGQUIT came from a tool that wants to attach. */
bool attach_is_requested(void);
/* Starts listening, or makes the socket again if it has been removed. Does nothing under
 * -XX:+DisableAttachMechanism. */
bool attach_start(Thread *thread);
