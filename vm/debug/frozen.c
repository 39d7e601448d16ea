#include "vm/debug/frozen.h"

#include "vm/continuations/freezer.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/debug/ids.h"
#include "vm/heap/heap.h"
#include "vm/library/continuation_fields.h"
#include "vm/threads/safepoint.h"

/* A client asks about one thread many times in a row. */
static struct {
    JdwpId thread; /* or 0 */
    uint64_t heap_epoch;
    const Object *values; /* that were frozen; only compared */
    FrozenView view;
    DebugThread record;
} latest;

/* Lock word -> frozen thread. A dump asks for the owners of many monitors. */
static struct {
    Table by_word;
    bool is_filled;
    uint64_t heap_epoch;
} owners;

bool frozen_is(const Object *object) {
    if (!virtual_thread_is(object) || thread_of(object)) {
        return false;
    }
    ThreadStatus status = virtual_thread_status(object);
    return status != STATUS_NEW && status != STATUS_TERMINATED;
}

void frozen_forget(void) {
    latest.thread = 0;
    owners.is_filled = false;
    table_free(&owners.by_word);
}

static const Object *values_of(const Object *thread) {
    return continuation_object_values(virtual_object_continuation(thread));
}

static bool is_latest(JdwpId id, const Object *thread) {
    return latest.thread == id && latest.heap_epoch == heap_epoch &&
           latest.values == values_of(thread);
}

/* A carrier that has been resumed by itself could be thawing the frames, hence the safepoint. */
static bool copy(JdwpId id) {
    Object *thread;
    safepoint_begin(current_thread);
    bool is_frozen = ids_object(id, &thread) == JDWP_OK && frozen_is(thread);
    if (is_frozen) {
        latest.thread = id;
        latest.heap_epoch = heap_epoch;
        latest.values = values_of(thread);
        latest.record.thread = virtual_thread_view(&latest.view, thread);
        stack_index_build(&latest.record.frames, latest.record.thread);
    }
    safepoint_end(current_thread);
    return is_frozen;
}

DebugThread *frozen_copy(JdwpId id) {
    Object *thread;
    bool is_frozen = ids_object(id, &thread) == JDWP_OK && frozen_is(thread);
    return is_frozen && (is_latest(id, thread) || copy(id)) ? &latest.record : NULL;
}

uint32_t frozen_lock_word(const Object *thread) {
    Object *continuation = virtual_object_continuation(thread);
    return frozen_shape(continuation) ? frozen_stop(continuation).lock_word : 0;
}

static void fill_owners(void) {
    table_free(&owners.by_word);
    VirtualThreads threads = virtual_threads_list();
    VECTOR_EACH (thread, &threads) {
        uint32_t word = frozen_lock_word(*thread);
        if (word) {
            table_put(&owners.by_word, word, *thread);
        }
    }
    VECTOR_FREE(&threads);
    owners.is_filled = true;
    owners.heap_epoch = heap_epoch;
}

Object *frozen_owner(const Object *object) {
    uint32_t word = monitor_owner_word(object);
    if (!word) {
        return NULL;
    }
    Object *known_owner = owners.is_filled && owners.heap_epoch == heap_epoch
                              ? table_get(&owners.by_word, word)
                              : NULL;
    if (known_owner && frozen_lock_word(known_owner) == word) {
        return known_owner;
    }
    fill_owners();
    return table_get(&owners.by_word, word);
}
