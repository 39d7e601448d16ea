#include "vm/heap/references.h"

#include "vm/heap/clearing.h"
#include "vm/heap/roots.h"
#include "vm/heap/scan.h"
#include "vm/host/mutex.h"
#include "vm/library/fields.h"
#include "vm/options/log.h"
#include "vm/options/run_mode.h"
#include "vm/threads/turn.h"

/* As in HotSpot, an unused soft referent lives a second for each free MiB of the heap. */
enum { SOFT_MILLISECONDS_PER_MIB = 1000 };

static VECTOR(Object *) set_aside[STRENGTH_PHANTOM + 1];
static bool settling;
static SoftPolicy soft_policy;
static int64_t soft_clock; /* milliseconds from the start to the last collection */
static int64_t soft_lifetime;

static Handle pending; /* chained through Reference.discovered */
static bool announced; /* that the list is not empty, for a thread that is outside */
static Mutex pending_lock = MUTEX(PENDING_REFERENCES);
static pthread_cond_t pending_changed = PTHREAD_COND_INITIALIZER;

void references_initialize(void) {
    pending = heap_new_global(NULL);
    soft_lifetime = INT64_MAX;
}

void references_begin(SoftPolicy policy) {
    soft_policy = policy;
    settling = false;
}

static bool keeps_soft(const Object *reference) {
    int64_t unused_for = soft_clock - soft_reference_last_use(reference);
    return soft_policy == SOFT_KEEP_ALL ||
           (soft_policy == SOFT_KEEP_RECENT && unused_for <= soft_lifetime);
}

bool references_set_aside(Object *reference) {
    Strength strength = object_class(reference)->strength;
    if (is_in_replay() || (strength == STRENGTH_SOFT && keeps_soft(reference))) {
        return false;
    }
    /* A final reference holds its referent from when it is queued until the finalizer has run. */
    bool queued = strength == STRENGTH_FINAL && final_reference_is_inactive(reference);
    if (settling || queued || strength == STRENGTH_STRONG) {
        return false;
    }
    VECTOR_PUSH(&set_aside[strength], reference);
    return true;
}

void references_make_pending(Object *reference) {
    reference_set_next_pending(reference, *pending);
    heap_set_root(pending, reference);
}

static void make_pending(Object *reference) {
    if (is_recording()) {
        clearing_note(reference);
    } else {
        references_make_pending(reference);
    }
}

static void clear_unreached(const Tracer *tracer, Strength strength) {
    VECTOR_EACH (reference, &set_aside[strength]) {
        Object *survivor = tracer->survivor(reference_referent(*reference));
        reference_set_referent(*reference, survivor);
        if (!survivor) {
            make_pending(*reference);
        }
    }
    set_aside[strength].count = 0;
}

/* All are judged before any is revived, since one finalizable object may reach another. */
static void queue_finalizers(const Tracer *tracer) {
    VECTOR_EACH (reference, &set_aside[STRENGTH_FINAL]) {
        if (!tracer->survivor(reference_referent(*reference))) {
            final_reference_deactivate(*reference);
            make_pending(*reference);
        }
    }
    VECTOR_EACH (reference, &set_aside[STRENGTH_FINAL]) {
        reference_set_referent(*reference, tracer->revive(reference_referent(*reference)));
    }
    set_aside[STRENGTH_FINAL].count = 0;
}

typedef struct CellSweeper {
    RootVisitor visitor;
    const Tracer *tracer;
} CellSweeper;

static void sweep_cell(RootVisitor *visitor, Object **root) {
    *root = ((CellSweeper *)visitor)->tracer->survivor(*root);
}

void references_settle(const Tracer *tracer) {
    settling = true;
    clear_unreached(tracer, STRENGTH_SOFT);
    clear_unreached(tracer, STRENGTH_WEAK);
    queue_finalizers(tracer);
    clear_unreached(tracer, STRENGTH_PHANTOM);
    tracer->visit_cells(ROOT_WEAK, &(CellSweeper){{sweep_cell}, tracer}.visitor);
    if (is_recording()) {
        clearing_sweep(tracer->is_full);
    }
}

static void announce(bool any) {
    mutex_lock(&pending_lock);
    announced = any;
    mutex_unlock(&pending_lock);
    if (any) {
        pthread_cond_broadcast(&pending_changed);
    }
}

void references_end(void) {
    size_t used = region_used(OLD) + region_used(SURVIVOR) + region_used(EDEN);
    soft_lifetime = (int64_t)((heap_maximum_bytes() - used) / MIB) * SOFT_MILLISECONDS_PER_MIB;
    /* SoftReference.get branches on this clock, so in a recording it stands still. Soft referents
       then stay until memory is short. */
    soft_clock =
        is_deterministic() ? 0 : (int64_t)((monotonic_nanoseconds() - vm_start_time) / 1000000);
    Object *statics = known.SoftReference ? handle_get(known.SoftReference->mirror) : NULL;
    if (statics) {
        soft_reference_set_clock(statics, soft_clock);
    }
    announce(*pending);
    if (*pending) {
        turn_make_way(current_thread);
    }
}

bool references_are_pending(void) {
    clearing_look();
    return *pending;
}

void references_await_pending(void) {
    mutex_lock(&pending_lock);
    while (!announced) {
        mutex_wait(&pending_lock, &pending_changed);
    }
    mutex_unlock(&pending_lock);
}

Object *references_take_pending(void) {
    clearing_look();
    Object *first = *pending;
    heap_set_root(pending, NULL);
    announce(false);
    return first;
}
