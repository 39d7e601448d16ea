/* Tells the client of events, with the suspension that its requests have asked for. */
#pragma once

#include "vm/replay/process.h"

/* Leaves out those whose requests have been cleared. */
void report_events(const JdwpEvent *events, size_t count);
void report_vm_start(JdwpId thread);
/* Going backward has found nothing, or has failed. False if the client cannot be told. */
bool report_start(Process *present, JdwpError error);
/* For a plain client the end of a replay is the VM's death, and ends the session. */
void report_end(Process *present);
