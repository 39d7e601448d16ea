/* Stepping by the lines of the source. A VM's own step by line stops wherever the number changes.
   vdb goes on from there until the thread stands where a breakpoint on that line could stop, or has
   returned to a caller, and in code that is not skipped. */
#pragma once

#include "debugger/control/events.h"

typedef struct Call {
    uint32_t bci;
    const char *class;
    const char *name; /* a constructor has its class's */
    bool is_inlined;
} Call;

typedef VECTOR(Call) CallList;

/* The calls that the line has yet to make, in the order of its code. */
CallList line_calls_ahead(CodeLocation start);

/* `depth` is JDWP_STEP_INTO or JDWP_STEP_OVER. */
Stop step_line(Session *session, int depth);
/* Enters the nth call of this name, from 1, that the line has yet to make, whoever's code it is. If
   the line ends without that call, so does the step. */
Stop step_into_call(Session *session, const char *name, size_t nth);
/* From the code of an inlined function to that of its caller. */
Stop step_out_of_inlined(Session *session);
