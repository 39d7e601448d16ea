/* Starts and ends a recording or a replay. */
#pragma once

#include "protocol/support/base.h"

/* Sets the run's mode from the options, and opens the file. False, with the reason printed, if that
   fails. */
bool recording_start(void);

/* The program has run its last bytecode. A replay does not return
   from here. */
void recording_finish(void);
