/* A carrier is an OS thread that is attached to the VM. It holds what belongs to that OS thread
   whichever Java thread runs on it. A Java thread is a context, the Thread of thread.h. */
#pragma once

#include "vm/core/types.h"

typedef struct Carrier {
    /* First, so that a Carrier is its own JNIEnv: native code keeps one for each OS thread. */
    const void *jni_functions;
    Thread *running;              /* only the carrier itself reads this */
    Thread *spare;                /* an idle context, kept for the next virtual thread */
    int kernel_id;                /* 0 until it has started */
    void (*body)(Thread *thread); /* what it was started for; NULL if it attached */

    char *native_end;  /* the low end of its stack */
    char *native_base; /* the high end */
    /* What stacks_bind_to_caller has added to the OS thread. */
    bool has_our_signal_stack;
    char *guard;
    size_t guard_size;
} Carrier;
