/* Doing what a command line asks, whether it is vdb's own or was sent to a named session. */
#pragma once

#include "debugger/commands/shell.h"
#include "debugger/repl/options.h"

enum { EXIT_USAGE = 2 };

/* Attaches, opens the dump, or prepares the program for `run`. */
void invocation_find_program(Shell *shell, const Options *options);
/* Runs what -ex and -x give. False if a command has failed. */
bool invocation_run_scripts(Shell *shell, const Options *options);
/* Also says what is wrong with a time limit, or if `checks_breakpoints` with a breakpoint. */
int invocation_status(Shell *shell, const Options *options, bool succeeded,
                      bool checks_breakpoints);
/* Shows the last failure as one of vdb as a whole, and returns the status for it. */
int invocation_failed(Shell *shell);
