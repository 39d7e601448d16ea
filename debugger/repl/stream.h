/* Commands from a pipe or a file on standard input, each run as soon as it has come. */
#pragma once

#include "debugger/commands/shell.h"

/* False if a command failed. */
bool stream_run(Shell *shell, bool stops_at_failure);
