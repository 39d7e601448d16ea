/* The part of a backtrace that goes on in other threads, where the work was handed over. */
#pragma once

#include "debugger/commands/shell.h"

/* Adds the key "handovers", if the VM knows of any for the selected thread. */
void describe_handovers(cJSON *result, Session *session, bool folds_frameworks);
