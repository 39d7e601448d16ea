/* Accessors for the private fields of Continuation, StackChunk and VirtualThread, which JDK 21 and
   later have. Nothing here collects. */
#pragma once

#include "vm/library/known.h"

/* ---- Continuation ---- */

static inline Object *continuation_object_scope(const Object *continuation) {
    return object_get(continuation, offsets.Continuation_scope);
}

static inline Object *continuation_object_target(const Object *continuation) {
    return object_get(continuation, offsets.Continuation_target);
}

static inline bool continuation_object_is_done(const Object *continuation) {
    return FIELD(bool, continuation, offsets.Continuation_done);
}

/* A StackChunk. The library takes a continuation to have started once it has one. */
static inline Object *continuation_object_chunk(const Object *continuation) {
    return object_get(continuation, offsets.Continuation_tail);
}

static inline void continuation_object_set_chunk(Object *continuation, const Object *chunk) {
    object_set(continuation, offsets.Continuation_tail, chunk);
}

/* The values of its frozen frames; see continuations/freezer.h. */
static inline Object *continuation_object_values(const Object *continuation) {
    return object_get(continuation, offsets.Continuation_values);
}

static inline void continuation_object_set_values(Object *continuation, const Object *values) {
    object_set(continuation, offsets.Continuation_values, values);
}

/* ---- StackChunk ---- */

static inline struct StackShape *chunk_object_shape(const Object *chunk) {
    return FIELD(struct StackShape *, chunk, offsets.StackChunk_shape);
}

/* The library's assertions take a chunk to be empty while `sp` equals `bottom`. */
static inline void chunk_object_fill(Object *chunk, struct StackShape *shape, Object *classes) {
    FIELD(struct StackShape *, chunk, offsets.StackChunk_shape) = shape;
    FIELD(int32_t, chunk, offsets.StackChunk_bottom) = 1;
    object_set(chunk, offsets.StackChunk_classes, classes);
}

/* ---- VirtualThread ---- */

/* The library's values. A state that ends in ING is on its way to the one after it, which the
   carrier sets once the thread has unmounted. Those from BLOCKING to TIMED_WAIT are JDK 25's. */
typedef enum VirtualState {
    VIRTUAL_NEW = 0,
    VIRTUAL_STARTED = 1,
    VIRTUAL_RUNNING = 2,
    VIRTUAL_PARKING = 3,
    VIRTUAL_PARKED = 4,
    VIRTUAL_PINNED = 5,
    VIRTUAL_TIMED_PARKED = 7,
    VIRTUAL_TIMED_PINNED = 8,
    VIRTUAL_YIELDED = 11,
    VIRTUAL_BLOCKING = 12,
    VIRTUAL_BLOCKED = 13,
    VIRTUAL_WAITING = 15,
    VIRTUAL_WAIT = 16,
    VIRTUAL_TIMED_WAITING = 17,
    VIRTUAL_TIMED_WAIT = 18,
    VIRTUAL_TERMINATED = 99,
    VIRTUAL_BEING_READ = 1 << 8, /* added while another thread takes its stack trace */
} VirtualState;

static inline _Atomic VirtualState *virtual_object_state(const Object *thread) {
    return &FIELD(_Atomic VirtualState, thread, offsets.VirtualThread_state);
}

static inline bool virtual_object_change_state(Object *thread, VirtualState from, VirtualState to) {
    return atomic_compare_exchange_strong(virtual_object_state(thread), &from, to);
}

static inline Object *virtual_object_continuation(const Object *thread) {
    return object_get(thread, offsets.VirtualThread_cont);
}

/* Whether it is VirtualThread.run(Runnable), which catches whatever the thread's task does not, and
   passes it to the handler for uncaught exceptions. */
static inline bool method_runs_virtual_task(const Method *method) {
    return method->holder == known.VirtualThread && method->name == SYMBOL("run") &&
           method->argument_slots == 2;
}

/* The carrier enters its monitor whenever the thread unmounts. */
static inline Object *virtual_object_interrupt_lock(const Object *thread) {
    return object_get(thread, offsets.Thread_interruptLock);
}

static inline void virtual_object_give_permit(Object *thread) {
    FIELD(_Atomic bool, thread, offsets.VirtualThread_parkPermit) = true;
}

/* Whether the library can schedule a thread that has unmounted at a monitor. */
static inline bool virtual_threads_unmount_at_monitors(void) {
    return offsets.VirtualThread_notified;
}

static inline void virtual_object_set_notified(Object *thread, bool notified) {
    FIELD(_Atomic bool, thread, offsets.VirtualThread_notified) = notified;
}

static inline void virtual_object_set_timeout(Object *thread, int64_t milliseconds) {
    FIELD(int64_t, thread, offsets.VirtualThread_timeout) = milliseconds;
}

/* False if it is on the list of threads to unblock already. */
static inline bool virtual_object_claim_for_list(Object *thread) {
    return !atomic_exchange(&FIELD(_Atomic bool, thread, offsets.VirtualThread_onWaitingList),
                            true);
}

static inline void virtual_object_set_next(Object *thread, const Object *next) {
    object_set(thread, offsets.VirtualThread_next, next);
}
