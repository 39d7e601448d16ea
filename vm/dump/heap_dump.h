/* HotSpot's -XX:+HeapDumpOnOutOfMemoryError, with its file names and its messages. */
#pragma once

#include "vm/runtime/types.h"

/* Writes HPROF for the first error only, if the option asks for it. Stops the world. */
void heap_dump_on_out_of_memory(Thread *thread, const char *message);
