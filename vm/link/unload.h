/* Class unloading. */
#pragma once

#include "vm/runtime/types.h"

/* In a full collection, after marking: frees each class that is not `marked`, and each loader whose
   object has died. The dead objects are still in place. */
void unload_unmarked_classes(void);

extern uint64_t unloaded_class_count;
