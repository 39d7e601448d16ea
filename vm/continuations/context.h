/* What the context of a virtual thread has beyond a Thread. Private to this folder. */
#pragma once

#include "vm/continuations/continuation.h"

typedef struct VirtualContext {
    Stop stop;       /* of its frames, while it is not running */
    Handle uncaught; /* a root for the exception that ends it, whose report is due at its end */
    bool has_started;
    _Atomic bool is_retained;
    bool was_retained; /* so others may know it, and it never passes to another thread */

    /* Guarded by set_aside.c's lock. */
    _Atomic bool is_set_aside; /* it is suspended, and the library takes it to be parked */
    bool owes_permit;          /* the library took an unpark to be for that, and used it up */
} VirtualContext;

static inline bool context_is_retained(const Thread *context) {
    return context->virtual->is_retained || context->virtual->uncaught;
}

/* Whether the thread may be unmounted here without having asked for it. Does not collect. */
bool context_can_be_preempted(const Thread *thread, StopKind kind);

/* ---- set_aside.c ---- */

/* The scheduler is about to mount a retained context. False if it is suspended, and has been set
   aside instead. */
bool set_aside_admit(Thread *context);
/* For a suspended context that is about to leave its carrier, or not to take it. */
void set_aside(Thread *context);
