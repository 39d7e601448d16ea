/* Calls into the program, on a stopped thread. Other threads stay stopped,
   breakpoints are passed over meanwhile, and Ctrl-C makes the call fail. So does waiting for a
   stopped thread, where there is no terminal to press that at. */
#pragma once

#include "debugger/mirror/method.h"

typedef struct Invocation {
    ObjectHandle thread;
    MethodMirror *method;  /* a constructor makes a new instance of its class */
    ObjectHandle receiver; /* zero for a static method or a constructor */
    bool nonvirtual;
    const Datum *arguments; /* one for each parameter, already of its type */
} Invocation;

typedef struct Outcome {
    Datum value; /* TYPE_VOID for a void method */
    ObjectHandle exception;
} Outcome;

Outcome invoke(const Invocation *call);
/* Gives the threads of abandoned calls that have ended back to the program. Call this while the
   program runs, whenever input from the VM may have come. */
void invoke_settle_abandoned(Debuggee *debuggee);
