/* Tells the editor when the program runs, stops and ends, whichever request or command caused it.
 */
#pragma once

#include "debugger/dap/adapter.h"

/* Called again and again while the program runs. */
void stops_note_running(Adapter *adapter);
/* Runs a command that gives a STOP, on behalf of one of the editor's buttons. */
void stops_await(Adapter *adapter, const char *command);
/* Called after each request that is not served within a run. A breakpoint's commands may have
   resumed the program, so only the last stop is announced. */
void stops_settle(Adapter *adapter);
