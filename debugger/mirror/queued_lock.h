/* The locks of java.util.concurrent that build on AbstractQueuedSynchronizer. */
#pragma once

#include "debugger/mirror/thread.h"

typedef struct QueuedThread {
    ObjectHandle thread;
    bool is_shared;
} QueuedThread;

typedef struct QueuedLock {
    ObjectHandle sync;
    bool is_read_write;
    ObjectHandle owner; /* or zero */
    ObjectList readers;
    bool has_unknown_readers;
    VECTOR(QueuedThread) queue; /* the last to come is first */
} QueuedLock;

/* Zero if the object is null, has no such field, or is missing from a dump. */
ObjectHandle reference_if_any(Debuggee *debuggee, ObjectHandle object, const char *field);
/* Readers are looked for among `threads`. What cannot be read is left out. */
QueuedLock *queued_lock_read(Debuggee *debuggee, ObjectHandle sync, ThreadList threads);
/* The thread's latest node in the queue of a synchroniser or a StampedLock, or zero. */
ObjectHandle queued_lock_node(Debuggee *debuggee, ObjectHandle sync, ObjectHandle thread);
/* NULL if the thread is not in the queue. */
const QueuedThread *queued_lock_place(const QueuedLock *lock, ObjectHandle thread);
