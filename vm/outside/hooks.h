/* What vm/outside needs from the layers above it, which define these functions. */
#pragma once

/* ---- vm/heap ---- */

/* A replay's next event is now an OutOfMemoryError. */
void heap_expect_exhaustion(void);
