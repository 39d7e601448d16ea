/* `vdb --session` and `vdb --sessions`. */
#pragma once

#include "debugger/repl/options.h"

/* Starts the session if the options name a program, and has it run their commands. Returns the exit
   status; in the session's own process too, once that has ended. */
int session_client_run(Options *options);
void session_client_list(bool json);
