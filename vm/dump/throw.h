/* What a thread's frames say about the exception that it is throwing. Nothing here collects. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/core/types.h"

typedef enum Fate {
    FATE_SWALLOWED, /* a handler that throws nothing itself will catch it */
    FATE_UNSURE,    /* it meets handlers, or the VM's own code, that may pass it on */
    FATE_UNCAUGHT,
} Fate;

Fate throw_fate(Thread *thread);

typedef VECTOR(const Object *) Throwables;

/* Those that the innermost frames, or the VM's code among them, are still dealing with. */
Throwables throw_handled_nearby(Thread *thread, Arena *arena);
