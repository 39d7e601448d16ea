/* How methods and frames relate to the clock of outside/clock.h. */
#pragma once

#include "vm/outside/clock.h"
#include "vm/runtime/hooks.h" /* for moment_of */
#include "vm/threads/frame.h"

/* What entering a body does to the clock. In a plain run, always nothing. */
typedef enum Timing {
    TIMING_NONE,   /* a leaf */
    TIMING_TICKS,  /* once it has locked and its entry's probe has been reported */
    TIMING_ATOMIC, /* pauses it from there until the frame ends; see link/intrinsics.h */
} Timing;

/* Safe on any thread; does not collect. */
Timing body_timing(Body *body);

/* While the clock is due: rings its alarms, and counts the top frame's instruction. */
void timing_before_instruction(Thread *thread);

/* ---- StackOverflowError. Frames have other sizes in a replay, so a recording throws it only at
   the tick of a method's entry, and logs that. A replay's stacks are large enough for anything. */

/* For a call that does not fit. True if it may go on into the reserve. */
bool timing_defer_overflow(Thread *thread);
/* The ring of an EVENT_STACK_OVERFLOW. */
void timing_replay_overflow(Thread *thread);
