/* Which reference slots a method may still read. A slot is live before an instruction if some path
   from there, through exception handlers too, loads it before storing into it. */
#pragma once

#include "vm/core/class.h"

/* One flag for each slot, true only for a slot that may be read as a reference. The code must have
   been verified or be trusted. It costs a search of the body for each slot, so callers keep the
   answer. Loads no class, and is safe during a collection. */
const bool *liveness_at(const Body *body, unsigned bci, Arena *arena);
