/* Library methods that the compiler replaces by nodes or by a call of a C routine. */
#pragma once

#include "vm/core/class.h"

bool has_expander(const Method *method);
