/* How methods and frames relate to the clock of outside/clock.h. Only for a run that has one. */
#pragma once

#include "vm/outside/clock.h"
#include "vm/threads/frame.h"

/* The moment of the instruction that the thread's top frame is about to run or is running. It is
   exact wherever frames can be walked, in any tier: at probes, polls and throws, and in natives.
   All that happens inside one call of an atomic method has one moment. The thread must have the
   turn. This walks the whole stack, and does not collect. */
Moment moment_of(Thread *thread);
