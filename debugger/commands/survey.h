/* What other commands ask of a recorded run. */
#pragma once

#include "debugger/commands/shell.h"

/* Adds `lines` and `total` to a new dprintf's result: what it would have printed in the whole run.
   Does nothing without a history. */
void survey_list_messages(cJSON *result, Shell *shell, Breakpoint *dprintf);
