#include "vm/replay/suspension.h"

#include "protocol/support/vector.h"

/* A thread that has been suspended or resumed by itself. */
typedef struct Count {
    JdwpId thread;
    int count;
} Count;

static struct {
    int common; /* the count of every other thread */
    VECTOR(Count) own;
    JdwpId focus; /* the thread that the client looks at, or 0 */
    bool is_held;
} counts;

static Count *own_count(JdwpId thread) {
    VECTOR_EACH (own, &counts.own) {
        if (own->thread == thread) {
            return own;
        }
    }
    return NULL;
}

int suspension_count(JdwpId thread) {
    const Count *own = own_count(thread);
    return own ? own->count : counts.common;
}

static void change(JdwpId thread, int by) {
    if (thread && !own_count(thread)) {
        VECTOR_PUSH(&counts.own, (Count){thread, counts.common});
    }
    if (!thread) {
        counts.common = LARGER(counts.common + by, 0);
    }
    for (size_t i = counts.own.count; i--;) {
        Count *own = &counts.own.items[i];
        if (!thread || own->thread == thread) {
            own->count = LARGER(own->count + by, 0);
        }
        if (own->count == counts.common) {
            VECTOR_SWAP_REMOVE(&counts.own, i);
        }
    }
}

void suspension_add(JdwpId thread) {
    change(thread, 1);
    if (!counts.is_held) {
        counts.focus = thread;
    }
    counts.is_held = true;
}

void suspension_add_for_event(JdwpSuspendPolicy policy, JdwpId thread) {
    if (policy != JDWP_SUSPEND_NONE) {
        suspension_add(policy == JDWP_SUSPEND_ALL ? 0 : thread);
        counts.focus = thread;
    }
}

void suspension_remove(JdwpId thread) {
    JdwpId watched = thread ? thread : counts.focus;
    bool was_suspended = suspension_count(watched) > 0;
    change(thread, -1);
    if ((was_suspended || !thread) && suspension_count(watched) == 0) {
        counts.is_held = false;
    }
}

void suspension_remove_all(void) {
    counts.common = 0;
    counts.own.count = 0;
    counts.is_held = false;
}

bool suspension_lets_history_move(void) {
    return !counts.is_held;
}
