#include "debugger/mirror/queued_lock.h"

#include "debugger/mirror/debuggee.h"

/* A queue has a node for each thread, and some that were cancelled. This ends a circular one. */
enum { SPARE_NODES = 1000 };

ObjectHandle reference_if_any(Debuggee *debuggee, ObjectHandle object, const char *field) {
    Datum value;
    return object && TRY(value = object_read_named(debuggee, object, field)) &&
                   value.type == TYPE_REFERENCE
               ? value.object
               : 0;
}

/* From the tail, as only the links to the front are always complete. */
static void read_queue(Debuggee *debuggee, QueuedLock *lock, size_t limit) {
    ObjectHandle node = reference_if_any(debuggee, lock->sync, "tail");
    for (; node && limit > 0; node = reference_if_any(debuggee, node, "prev"), limit--) {
        ObjectHandle thread = reference_if_any(debuggee, node, "waiter");
        if (thread) {
            bool is_shared = ends_with(object_class(debuggee, node)->name, "$SharedNode");
            SCRATCH_PUSH(&lock->queue, (QueuedThread){thread, is_shared});
        }
    }
}

/* A thread's value of a ThreadLocal, which lies in a table with linear probing; or zero. */
static ObjectHandle thread_local_value(Debuggee *debuggee, ObjectHandle thread, ObjectHandle key) {
    uint32_t hash = (uint32_t)object_read_named(debuggee, key, "threadLocalHashCode").integer;
    const FieldMirror *locals = thread_field(debuggee, "threadLocals");
    ObjectHandle map = locals ? object_read(debuggee, thread, locals).object : 0;
    ObjectHandle table = reference_if_any(debuggee, map, "table");
    uint32_t length = table ? array_length(debuggee, table) : 0;
    for (uint32_t i = 0; i < length; i++) {
        ObjectHandle entry = array_read(debuggee, table, (hash + i) % length, 1)->object;
        if (!entry || reference_if_any(debuggee, entry, "referent") == key) {
            return reference_if_any(debuggee, entry, "value");
        }
    }
    return 0;
}

/* The lock notes its first reader itself. Every other one counts its holds in a ThreadLocal. */
static int64_t read_holds_of(Debuggee *debuggee, ObjectHandle sync, ObjectHandle thread) {
    ObjectHandle key = reference_if_any(debuggee, sync, "readHolds");
    ObjectHandle counter = key ? thread_local_value(debuggee, thread, key) : 0;
    return counter ? object_read_named(debuggee, counter, "count").integer : 0;
}

/* The upper half of the state counts the holds of all readers. */
static void find_readers(Debuggee *debuggee, QueuedLock *lock, ThreadList threads) {
    Datum state = object_read_named(debuggee, lock->sync, "state");
    int64_t missing = state.type == TYPE_LONG ? (int64_t)((uint64_t)state.integer >> 32)
                                              : (uint32_t)state.integer >> 16;
    ObjectHandle first = missing > 0 ? reference_if_any(debuggee, lock->sync, "firstReader") : 0;
    if (first) {
        SCRATCH_PUSH(&lock->readers, first);
        missing -= object_read_named(debuggee, lock->sync, "firstReaderHoldCount").integer;
    }
    for (size_t i = 0; i < threads.count && missing > 0; i++) {
        int64_t holds;
        if (TRY(holds = read_holds_of(debuggee, lock->sync, threads.items[i])) && holds > 0) {
            SCRATCH_PUSH(&lock->readers, threads.items[i]);
            missing -= holds;
        }
    }
    lock->has_unknown_readers = missing > 0;
}

QueuedLock *queued_lock_read(Debuggee *debuggee, ObjectHandle sync, ThreadList threads) {
    QueuedLock *lock = SCRATCH_NEW(QueuedLock);
    lock->sync = sync;
    lock->owner = reference_if_any(debuggee, sync, "exclusiveOwnerThread");
    lock->is_read_write = class_is_subtype(
        object_class(debuggee, sync), "Ljava/util/concurrent/locks/ReentrantReadWriteLock$Sync;");
    lock->has_unknown_readers = lock->is_read_write;
    TRY(read_queue(debuggee, lock, threads.count + SPARE_NODES));
    if (lock->is_read_write) {
        TRY(find_readers(debuggee, lock, threads));
    }
    return lock;
}

ObjectHandle queued_lock_node(Debuggee *debuggee, ObjectHandle sync, ObjectHandle thread) {
    ObjectHandle node = reference_if_any(debuggee, sync, "tail");
    for (size_t left = SPARE_NODES; node && left > 0; left--) {
        if (reference_if_any(debuggee, node, "waiter") == thread) {
            return node;
        }
        node = reference_if_any(debuggee, node, "prev");
    }
    return 0;
}

const QueuedThread *queued_lock_place(const QueuedLock *lock, ObjectHandle thread) {
    VECTOR_EACH (place, &lock->queue) {
        if (place->thread == thread) {
            return place;
        }
    }
    return NULL;
}
