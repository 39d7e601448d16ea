/* Moves the selected thread. The other threads run meanwhile; running.c says what happens when
   one of them reaches a breakpoint. */
#pragma once

#include "debugger/control/events.h"

typedef enum StepKind {
    STEP_INTO_LINE,
    STEP_OVER_LINE,
    STEP_INTO_INSTRUCTION,
    STEP_OVER_INSTRUCTION,
} StepKind;

Stop step(Session *session, StepKind kind);
/* Like STEP_OVER_LINE, but not back to the top of a loop. */
Stop step_forward(Session *session);
/* These act on the selected frame. */
Stop step_out(Session *session);
/* Ends at the place, or when the frame returns. Deeper calls of the frame's own method count only
   with `in_recursion`. */
Stop step_until(Session *session, const Spec *place, bool in_recursion);
Stop step_return(Session *session, Datum value);
Stop step_restart_frame(Session *session);
