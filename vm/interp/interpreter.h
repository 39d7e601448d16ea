/* The interpreter's doors. */
#pragma once

#include "vm/runtime/hooks.h"
#include "vm/threads/frame.h"

/* Chooses the entry of an ENTRY_UNPREPARED method. Safe on any thread; does not collect. */
void method_prepare(Method *method);

/* For deoptimisation. Pushes an interpreted frame at `slots`, without checking the limit,
   stopped at `bci` (or PROBE_ENTRY, before a synchronized method has locked) with `depth` operands,
   which the caller fills in, as it does the slots and monitors. A frame that is calling has only
   the operands beneath the call. Does not collect. */
Frame *interpreter_push_frame(Thread *thread, Value *slots, Body *body, int32_t bci,
                              unsigned depth);

/* Puts an interpreted frame before another instruction, with no operands. */
void interpreter_move_frame(Frame *frame, uint32_t bci);

typedef enum Resumption {
    RESUME_EXECUTE,    /* the top frame executes its instruction */
    RESUME_PAST_PROBE, /* the same, but its probe has already been reported */
    RESUME_RETURNED,   /* its invoke has returned `result` */
    RESUME_THROWN,     /* its instruction has thrown the pending exception */
} Resumption;

/* Runs the frames pushed above and including `outermost` until that one ends. */
Value interpreter_resume(Thread *thread, Frame *outermost, Resumption how, Value result);
