/* The machine, as far as this process may use it. Unless -XX:-UseContainerSupport is given, the
   limits of its control group and of that group's ancestors count. */
#pragma once

#include "protocol/support/base.h"

/* Physical memory, or less if the group or a limit on address space says so. */
size_t machine_memory(void);
/* Those that the process may run on, or fewer if the group's share of time says so. */
unsigned machine_processors(void);
/* Whether the group limits memory or processor time at all. */
bool machine_is_limited(void);
