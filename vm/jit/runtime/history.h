/* What the compiler remembers about a body: its code, and the bets that it has lost there. */
#pragma once

#include "vm/jit/ir/ir.h"

typedef struct Code Code;

/* Guarded by code_lock, but `traps` and `catches` are only hints and may be read without it. */
typedef struct Compilations {
    Code *code;
    Code *loops;              /* for on-stack replacement, linked by next_loop */
    uint8_t *traps;           /* by offset, a bit for each Reason; NULL until the first */
    _Atomic uint32_t version; /* counts changes to its probes */
    uint32_t calls_at_last_loop;
    uint8_t rounds; /* how often its code has been found wanting */
    BailOut bailed;
    BailOut bailed_in_loop;
    bool catches;   /* an exception has reached one of its handlers or monitors */
    bool contained; /* some code may have assumed it */
    bool queued;
    bool queued_loop;
} Compilations;

/* Made on first use. Safe on any thread. */
Compilations *compilations_of(Body *body);

void history_record_trap(Body *body, int32_t bci, Reason reason);

static inline bool history_has_trapped(const Body *body, int32_t bci, Reason reason) {
    const uint8_t *traps = body->compilations ? body->compilations->traps : NULL;
    return traps && (traps[LARGER(bci, 0)] >> reason & 1);
}

static inline bool body_covers(const Body *body, int32_t bci) {
    for (unsigned i = 0; i < body->handler_count; i++) {
        if (body->handlers[i].start <= bci && bci < body->handlers[i].end) {
            return true;
        }
    }
    return false;
}
