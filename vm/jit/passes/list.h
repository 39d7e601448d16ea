/* The compiler's passes, in their order. docs/compiler.md says how to add one. */
#pragma once

#include "vm/options/compiler_settings.h"

/* Three sorts of row:
     OPTIONAL(name)   `pass_name` in name.c; the code is right without it
     REQUIRED(name)   the same, but no code can be made without it
     EMBEDDED(name)   optional work that the builder or the pass above does on its way, and which
                      asks pass_is_enabled itself */
#define PASSES(OPTIONAL, REQUIRED, EMBEDDED) \
    EMBEDDED(inlining)                       \
    EMBEDDED(intrinsics)                     \
    EMBEDDED(folding)                        \
    EMBEDDED(numbering)                      \
    EMBEDDED(unrolling)                      \
    EMBEDDED(nested_locks)                   \
    OPTIONAL(phis)                           \
    REQUIRED(loops)                          \
    REQUIRED(ticks)                          \
    OPTIONAL(scalar_replacement)             \
    OPTIONAL(hoisting)                       \
    EMBEDDED(range_checks)                   \
    OPTIONAL(empty_loops)                    \
    OPTIONAL(vectors)                        \
    OPTIONAL(coarsening)                     \
    OPTIONAL(dead_code)                      \
    OPTIONAL(threading)                      \
    OPTIONAL(selection)                      \
    REQUIRED(order)                          \
    OPTIONAL(cold_blocks)                    \
    REQUIRED(liveness)                       \
    REQUIRED(registers)

typedef enum Pass {
#define X(name) PASS_##name,
    PASSES(X, X, X)
#undef X
        PASS_COUNT
} Pass;

/* For the sorts of row that a use of PASSES leaves out. */
#define SKIP_PASS(name)

static inline bool pass_is_enabled(Pass pass) {
    return !(jit_settings.disabled_passes >> pass & 1);
}
