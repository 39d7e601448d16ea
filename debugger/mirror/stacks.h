/* Every thread of a stopped program, and which of them have equal stacks. On Vitro that is one
   command, and on other VMs two round trips. */
#pragma once

#include "debugger/mirror/frame.h"
#include "debugger/mirror/lambdas.h"

typedef struct ThreadSummary {
    ObjectHandle thread;
    const char *name;
    int32_t status; /* JDWP's ThreadStatus */
    int32_t stack;  /* an index among the stacks, or -1 if its frames cannot be read */
} ThreadSummary;

typedef struct AllStacks {
    VECTOR(ThreadSummary) threads;
    VECTOR(LocationList) stacks; /* the innermost frames of each */
} AllStacks;

/* `threads` are those that are alive, which the result may have in another order. */
AllStacks threads_all_stacks(Debuggee *debuggee, ThreadList threads);
/* An int, and that many locations. */
LocationList read_locations(Debuggee *debuggee, JdwpReader *reply);
