/* Probes: places in the bytecode where a debugger wants control. Nothing else pays for them. */
#pragma once

#include "vm/core/class.h"

/* In place of an offset: the method's entry, before offset 0, to which no branch comes back. */
enum { PROBE_ENTRY = -1 };

/* vm/debug embeds this in its own record of a site. A thread may still reach a probe that has been
   removed, until that thread next polls. */
struct Probe {
    /* When set, a weak root, and the probe matters only where the instruction's object operand (of
       a field or element access) is this object. Fixed while the probe is set. */
    Handle only_object;
};

/* Sets, replaces or (with NULL) removes the probe at the start of an instruction. The interpreter
   obeys at once; compiled code obeys after jit_invalidate_body and jit_commit_invalidations.
   Does not collect. */
void probe_set(Body *body, int32_t bci, Probe *probe);

static inline Probe *probe_at(const Body *body, int32_t bci) {
    Probe *_Atomic *probes = body->probes;
    return probes ? probes[bci - PROBE_ENTRY] : NULL;
}
