/* What vm/jit needs from the layers above it, which define these functions. */
#pragma once

#include "vm/link/hooks.h"

/* ---- vm/foreign ---- */

/* Whether this NativeEntryPoint asks for nothing but a call of a critical function whose arguments
   are numbers in registers, all integers or all floating-point. */
bool foreign_is_leaf(const Object *entry_point);
