#include "vm/jit/runtime/history.h"

#include "vm/heap/metaspace.h"

_Static_assert(REASON_NEVER < 8, "a byte holds the reasons");

/* Zeroed memory for a pointer that several threads may race to fill. */
static void *ensure(void **pointer, Body *body, size_t size) {
    void *present = __atomic_load_n(pointer, __ATOMIC_ACQUIRE);
    if (present) {
        return present;
    }
    void *made = metaspace_allocate_for(body_pool(body), size);
    return __atomic_compare_exchange_n(pointer, &present, made, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? made
               : present;
}

Compilations *compilations_of(Body *body) {
    return ensure((void **)&body->compilations, body, sizeof(Compilations));
}

void history_record_trap(Body *body, int32_t bci, Reason reason) {
    uint8_t *traps = ensure((void **)&compilations_of(body)->traps, body, body->code_length);
    traps[LARGER(bci, 0)] |= 1 << reason;
}
