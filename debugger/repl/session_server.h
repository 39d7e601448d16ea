/* The process that holds a named session, and serves one command line at a time. */
#pragma once

#include "debugger/repl/options.h"

/* `starter` is the connection to whoever has started it with these options, and whose standard
   descriptors it still has. Returns when the session has ended. */
void session_server_run(const Options *options, int listener, int starter);
