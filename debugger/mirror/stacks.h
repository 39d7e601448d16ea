/* Every thread of a stopped program, and which of them have equal stacks. On Vitro that is one
   command, and on other VMs two round trips. */
#pragma once

#include "debugger/mirror/frame.h"
#include "debugger/mirror/lambdas.h"

typedef struct ThreadSummary {
    ObjectHandle thread;
    const char *name;
    int32_t status;    /* JDWP's ThreadStatus */
    int32_t stack;     /* an index among the stacks, or -1 if its frames cannot be read */
    int64_t serial;    /* Thread.getId; 0 if the VM has not told it */
    uint32_t unlisted; /* so many more virtual threads like it have been left out */
    bool is_virtual;
} ThreadSummary;

typedef struct AllStacks {
    VECTOR(ThreadSummary) threads;
    VECTOR(LocationList) stacks; /* the innermost frames of each */
} AllStacks;

/* Of a crowd of virtual threads with equal stacks, Vitro lists the oldest few, and any that vdb
   has met. It only counts the rest. */
enum { USUAL_THREADS_ALIKE = 100, EVERY_THREAD = INT32_MAX };

/* On Vitro. Without `with_stacks` none has a stack. */
AllStacks threads_ask_vitro(Debuggee *debuggee, bool with_stacks, uint32_t most_alike);
/* On any VM. */
AllStacks threads_ask_each(Debuggee *debuggee, ThreadList threads, bool with_stacks);
ThreadList threads_of_summaries(AllStacks all);
/* An int, and that many locations. */
LocationList read_locations(Debuggee *debuggee, JdwpReader *reply);
