/* A recording's choices: which ready thread runs next, and for how long. A replay needs none of
   them, so they may change from release to release. */
#pragma once

#include "vm/threads/turn_parts.h"

bool schedule_is_chaotic(void);

/* ---- With the token's mutex ---- */

void schedule_add(Turn *turn);
bool schedule_is_empty(void);
/* Removes the thread that is to run. NULL if none is ready, or if chaos is starving all that are in
   favour of threads that `may_come` back from a timed wait or from native code. */
Turn *schedule_take(bool may_come);
