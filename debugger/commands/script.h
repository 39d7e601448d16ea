/* Commands that hold other commands: `if`, `while`, and the user's own from `define`. A block is
   kept as its lines, and an inner block is read from them each time that it is reached. */
#pragma once

#include "debugger/commands/shell.h"

/* The lines of the present input up to the "end" that matches, without that. */
WordList script_read_block(Shell *shell);
/* Fails unless a line of a block starts as a command does. */
void script_check_line(Shell *shell, const char *line);
/* As command_take, but it knows the user's commands too. */
const Command *script_take_command(const Shell *shell, const char **cursor);
void script_free_definitions(Shell *shell);
