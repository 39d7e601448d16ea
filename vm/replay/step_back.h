/* The rules of a step backward. A step looks at the instructions that its thread has run, latest
   first, and chooses one; docs/protocol.md says which. */
#pragma once

#include "vm/replay/scan.h"
#include "vm/replay/standing.h"

typedef struct StepBack {
    Standing *request;
    Process *present; /* answers for the line tables */
    JdwpId thread;
    bool by_line;
    int depth;           /* JDWP's */
    uint32_t height;     /* of the frame that the step is in */
    uint32_t resolution; /* as BACK_END_HEIGHTS gave it */
    /* The earliest instruction so far of the line that it goes through, or NULL. */
    const Hit *candidate;
} StepBack;

JdwpError step_back_begin(StepBack *step, Standing *request, Process *present);
/* Adds the trace that it needs to a scan's script. */
void step_back_put_trace(const StepBack *step, Buffer *script);

typedef enum StepVerdict {
    STEP_IGNORES,  /* the instruction */
    STEP_REACHES,  /* it is the new candidate, and an earlier one may replace it */
    STEP_ENDS_AT,  /* it is the new candidate, and the last */
    STEP_ENDED,    /* at the candidate that it had */
    STEP_RUNS_OUT, /* the hit is the creation of its thread */
} StepVerdict;

StepVerdict step_back_judge(StepBack *step, const Hit *instruction);
