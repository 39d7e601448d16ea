/* The frames of an unmounted virtual thread lie in the heap, so a path to one of their objects
   leads through the thread's own machinery. A person wants it to start at the frame. */
#pragma once

#include "protocol/heap/queries.h"

/* Starts the path at the last such frame that it passes through, if its frames can be read. */
void path_start_at_parked_frame(TargetCall *call, HeapPath *path);
