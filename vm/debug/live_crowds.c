/* The live target's list of virtual threads. An id has a cost that lasts, so of a crowd of threads
   that are alike only a few get one, and the rest are counted. */
#include <stdlib.h>

#include "vm/continuations/freezer.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/debug/frozen.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/library/continuation_fields.h"
#include "vm/library/fields.h"
#include "vm/library/thread_fields.h"
#include "vm/link/link.h"
#include "vm/threads/safepoint.h"

typedef struct Member {
    int64_t serial;
    Object *thread;
} Member;

typedef struct Crowd {
    VECTOR(Member) oldest; /* and some candidates, between two trims */
    int64_t too_young;     /* a serial from which on none can be among the oldest */
    uint32_t unlisted;
} Crowd;

typedef struct Census {
    Arena *arena;
    uint32_t most_alike;
    Table lock_owners;  /* of threads, as a set */
    Table wanted_words; /* the lock words that own contended monitors, as a set */
    Table crowds;       /* by the hash of their places and status */
    Table by_shape;     /* the same crowds */
    TargetVirtualThreads *listed;
} Census;

/* ---- Threads that others wait for, and that may therefore be part of a deadlock ---- */

static void note_monitor(Census *census, const Object *wanted) {
    uint32_t word = wanted ? monitor_owner_word(wanted) : 0;
    if (word) {
        table_put(&census->wanted_words, word, census);
    }
}

static void note_park_blocker(Census *census, const Object *thread) {
    const Object *blocker = thread_object_park_blocker(thread);
    if (blocker && known.AbstractOwnableSynchronizer &&
        object_is_instance(blocker, known.AbstractOwnableSynchronizer)) {
        Object *owner = synchronizer_exclusive_owner(blocker);
        if (owner) {
            table_put(&census->lock_owners, (uintptr_t)owner, owner);
        }
    }
}

static void note_waits(Census *census, const VirtualThreads *threads) {
    EACH_THREAD (thread) {
        if (thread->object) {
            note_monitor(census, thread->blocked_on);
            note_park_blocker(census, thread->object);
        }
    }
    VECTOR_EACH (thread, threads) {
        note_park_blocker(census, *thread);
        Object *continuation = virtual_object_continuation(*thread);
        if (virtual_thread_status(*thread) == STATUS_BLOCKED && frozen_shape(continuation)) {
            const Waiter *waiter = frozen_stop(continuation).waiter;
            note_monitor(census, waiter ? monitor_object_of(waiter) : NULL);
        }
    }
}

static bool must_be_listed(const Census *census, const Object *thread) {
    uint32_t word = census->wanted_words.count ? frozen_lock_word(thread) : 0;
    return thread_of(thread) || ids_is_known(thread) ||
           table_get(&census->lock_owners, (uintptr_t)thread) ||
           (word && table_get(&census->wanted_words, word));
}

/* ---- Crowds ---- */

static void list(Census *census, Object *thread, uint32_t unlisted) {
    VECTOR_PUSH_IN(census->arena, census->listed,
                   (TargetVirtualThread){ids_of_object(thread), unlisted});
}

static void pass_over(Census *census, Crowd *crowd, Object *thread) {
    if (must_be_listed(census, thread)) {
        list(census, thread, 0);
    } else {
        crowd->unlisted++;
    }
}

static int compare_members(const void *a, const void *b) {
    int64_t first = ((const Member *)a)->serial;
    int64_t second = ((const Member *)b)->serial;
    return (first > second) - (first < second);
}

static void trim(Census *census, Crowd *crowd) {
    qsort(crowd->oldest.items, crowd->oldest.count, sizeof(Member), compare_members);
    while (crowd->oldest.count > census->most_alike) {
        Member youngest = VECTOR_POP(&crowd->oldest);
        crowd->too_young = youngest.serial;
        pass_over(census, crowd, youngest.thread);
    }
}

static Crowd *crowd_at(Census *census, const StackShape *shape, ThreadStatus status) {
    uint64_t hash = status;
    for (size_t i = 0; shape && i < shape->key.frames.count; i++) {
        const ShapeFrame *frame = &shape->key.frames.items[i];
        uint64_t place[] = {(uintptr_t)frame->method, (uint64_t)frame->bci};
        hash = hash_bytes_seeded(place, sizeof place, hash);
    }
    Crowd *crowd = table_get(&census->crowds, hash | 1);
    if (!crowd) {
        crowd = ARENA_NEW(census->arena, Crowd);
        crowd->too_young = INT64_MAX;
        table_put(&census->crowds, hash | 1, crowd);
    }
    return crowd;
}

/* Stacks at the same places can have several shapes, as those also tell which values are zero. */
static Crowd *crowd_of(Census *census, const Object *thread) {
    enum { STATUS_SHIFT = 48 }; /* above any address */
    const StackShape *shape = frozen_shape(virtual_object_continuation(thread));
    ThreadStatus status = virtual_thread_status(thread);
    uint64_t key = (uintptr_t)shape | (uint64_t)status << STATUS_SHIFT;
    Crowd *crowd = table_get(&census->by_shape, key);
    if (!crowd) {
        crowd = crowd_at(census, shape, status);
        table_put(&census->by_shape, key, crowd);
    }
    return crowd;
}

static void count(Census *census, Object *thread) {
    if (thread_of(thread)) {
        list(census, thread, 0);
        return;
    }
    Crowd *crowd = crowd_of(census, thread);
    Member member = {thread_object_id(thread), thread};
    if (member.serial >= crowd->too_young) {
        pass_over(census, crowd, thread);
        return;
    }
    VECTOR_PUSH_IN(census->arena, &crowd->oldest, member);
    if (crowd->oldest.count / 2 >= census->most_alike) {
        trim(census, crowd);
    }
}

static void list_crowds(Census *census) {
    TABLE_EACH (entry, &census->crowds) {
        Crowd *crowd = entry->value;
        trim(census, crowd);
        VECTOR_EACH (member, &crowd->oldest) {
            list(census, member->thread,
                 member == &VECTOR_LAST(&crowd->oldest) ? crowd->unlisted : 0);
        }
    }
}

JdwpError live_virtual_threads(TargetCall *call, uint32_t most_alike, TargetVirtualThreads *out) {
    if (!known.VirtualThread) {
        return JDWP_OK;
    }
    Census census = {call->arena, most_alike, .listed = out};
    safepoint_begin(current_thread);
    VirtualThreads threads = virtual_threads_list();
    if (threads.count > most_alike) {
        note_waits(&census, &threads);
    }
    VECTOR_EACH (thread, &threads) {
        count(&census, *thread);
    }
    list_crowds(&census);
    safepoint_end(current_thread);
    VECTOR_FREE(&threads);
    table_free(&census.lock_owners);
    table_free(&census.wanted_words);
    table_free(&census.crowds);
    table_free(&census.by_shape);
    return JDWP_OK;
}
