/* Sharing signals with the program around the VM. A handler that was there before the VM's is still
   called. So is one installed later, if the process has preloaded the JDK's libjsig. */
#pragma once

#include <signal.h>

#include "protocol/support/base.h"

/* Installs the action for each signal, and remembers what it replaces. */
void signal_chain_install(const int *numbers, size_t count, const struct sigaction *action);
/* From such a handler: calls the other one, as the kernel would have. False when there is none. */
bool signal_chain_call(int number, siginfo_t *details, void *context);
