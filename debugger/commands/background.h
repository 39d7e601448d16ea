/* A program that runs while vdb takes commands, after `continue &`. Its stop is kept as news, until
   `wait` gives it as a result or it is announced as an event. */
#pragma once

#include "debugger/commands/shell.h"

/* Takes a final "&" off the arguments, and tells whether the command is to return at once. */
bool background_is_wanted(const Shell *shell, const char **arguments);
/* Stands in for running the program. It runs from the next background_attend. */
void background_begin(Shell *shell, cJSON *result);
/* Looks after the program until it stops, the descriptor (or -1) is readable, or the monotonic
   clock reaches the deadline (or zero). Returns at once if nothing runs in the background. */
void background_attend(Shell *shell, int descriptor, uint64_t deadline);
/* The same, but the wait goes on after a stop. False at the deadline or after a signal. */
bool background_await(Shell *shell, int descriptor, uint64_t deadline);
void background_announce(Shell *shell);
/* Keeps the STOP that a command has given, for a later `wait`. */
void background_note_stop(Shell *shell, const cJSON *stop);
