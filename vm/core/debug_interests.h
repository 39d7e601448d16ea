/* The events that a debugger has asked for. Most of the debugger's hooks are called only while
   debug_wants them, so an event that nobody asked for costs one load. */
#pragma once

#include "vm/core/types.h"

typedef enum DebugInterest {
    DEBUG_CLASSES = 1 << 0,
    DEBUG_THREADS = 1 << 1,
    DEBUG_EXCEPTIONS = 1 << 2,
    DEBUG_MONITORS = 1 << 3,
    DEBUG_RAW_WRITES = 1 << 4,
    DEBUG_COLLECTIONS = 1 << 5,
    DEBUG_CAUGHT_EXCEPTIONS = 1 << 6,
    DEBUG_VIRTUAL_THREADS = 1 << 7,
} DebugInterest;

extern _Atomic unsigned debug_interests;

static inline bool debug_wants(DebugInterest interest) {
    return UNLIKELY(atomic_load_explicit(&debug_interests, memory_order_relaxed) & interest);
}
