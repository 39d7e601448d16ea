#include "vm/core/debug_interests.h"

_Atomic unsigned debug_interests;
