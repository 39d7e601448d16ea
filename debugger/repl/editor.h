/* The prompt at a terminal: line editing, history and completion, on libedit. */
#pragma once

#include "debugger/commands/shell.h"

/* Reads and runs commands until the user leaves. */
void editor_run(Shell *shell);
