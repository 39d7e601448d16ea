/* Whether a frame can go on at another instruction. The verifier has proved the code safe only for
   states that arise by running it, so the frame must be made into one of those. */
#pragma once

#include "protocol/support/buffer.h"
#include "vm/threads/walker.h"

/* One flag for each slot, for the caller to free: whether to zero it, because its value would not
   suit the code at `target`, which stores into it before reading it. If no such plan makes the jump
   safe, gives NULL and appends the reason. Does not collect. */
bool *jump_plan(const FrameCursor *frame, uint32_t target, Buffer *reason);
