/* Class unloading. */
#pragma once

#include "vm/core/types.h"

extern uint64_t unloaded_class_count;
