/* What vm/outside needs from the layers above it, which define these functions. */
#pragma once

#include "protocol/support/buffer.h"

/* ---- vm/heap ---- */

/* A replay's next event is now an OutOfMemoryError. */
void heap_expect_exhaustion(void);

/* ---- vm/runtime ---- */

/* For an EVENT_STRING_DIED. */
void string_table_forget(uint64_t number);

/* ---- vm/start ---- */

/* Adds lines that say where the calling thread is, if it is the program's. */
void recording_describe_place(Buffer *text);
