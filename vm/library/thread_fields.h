/* Accessors for the private fields of java.lang.Thread and ThreadGroup. Nothing here collects. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/core/lookup.h"
#include "vm/library/known.h"

static inline Object *thread_object_name(const Object *thread) {
    return object_get(thread, offsets.Thread_name);
}

/* 0 while the object is under construction. */
static inline int64_t thread_object_id(const Object *thread) {
    return FIELD(int64_t, thread, offsets.Thread_tid);
}

static inline Object *thread_object_park_blocker(const Object *thread) {
    return object_get(thread, offsets.Thread_parkBlocker);
}

static inline _Atomic uint8_t *thread_object_interrupt_flag(const Object *thread) {
    return &FIELD(_Atomic uint8_t, thread, offsets.Thread_interrupted);
}

/* The library takes a thread to be alive while this holds the VM's record of it. */
static inline Thread *_Atomic *thread_object_record(const Object *thread) {
    return &FIELD(Thread * _Atomic, thread, offsets.Thread_eetop);
}

static inline bool thread_object_is_virtual(const Object *thread) {
    return known.BaseVirtualThread && object_is_instance(thread, known.BaseVirtualThread);
}

static inline void thread_object_forget_bindings(Object *thread) {
    if (offsets.Thread_scopedValueBindings) {
        object_set(thread, offsets.Thread_scopedValueBindings, NULL);
    }
}

/* ---- What only a platform thread has ----

   From JDK 21 on these lie in Thread.holder, which is null in a VirtualThread and until the
   constructor has run. They then read as zero, and a write is dropped. */

static inline Object *thread_object_holder(const Object *thread) {
    return offsets.Thread_holder ? object_get(thread, offsets.Thread_holder) : (Object *)thread;
}

#define HELD(field) (offsets.Thread_holder ? offsets.FieldHolder_##field : offsets.Thread_##field)

static inline Object *thread_object_group(const Object *thread) {
    const Object *holder = thread_object_holder(thread);
    return holder ? object_get(holder, HELD(group)) : NULL;
}

static inline int32_t thread_object_status(const Object *thread) {
    const Object *holder = thread_object_holder(thread);
    return holder ? FIELD(int32_t, holder, HELD(threadStatus)) : 0;
}

static inline int32_t thread_object_priority(const Object *thread) {
    const Object *holder = thread_object_holder(thread);
    return holder ? FIELD(int32_t, holder, HELD(priority)) : 0;
}

static inline bool thread_object_is_daemon(const Object *thread) {
    const Object *holder = thread_object_holder(thread);
    return holder ? FIELD(bool, holder, HELD(daemon)) : false;
}

static inline int64_t thread_object_stack_size(const Object *thread) {
    const Object *holder = thread_object_holder(thread);
    return holder ? FIELD(int64_t, holder, HELD(stackSize)) : 0;
}

static inline void thread_object_set_status(Object *thread, int32_t status) {
    Object *holder = thread_object_holder(thread);
    if (holder) {
        __atomic_store_n(&FIELD(int32_t, holder, HELD(threadStatus)), status, __ATOMIC_RELEASE);
    }
}

static inline void thread_object_set_priority(Object *thread, int32_t priority) {
    Object *holder = thread_object_holder(thread);
    if (holder) {
        FIELD(int32_t, holder, HELD(priority)) = priority;
    }
}

static inline void thread_object_set_daemon(Object *thread, bool daemon) {
    Object *holder = thread_object_holder(thread);
    if (holder) {
        FIELD(bool, holder, HELD(daemon)) = daemon;
    }
}

#undef HELD

/* ---- ThreadGroup ---- */

static inline Object *thread_group_name(const Object *group) {
    return object_get(group, offsets.ThreadGroup_name);
}

static inline Object *thread_group_parent(const Object *group) {
    return object_get(group, offsets.ThreadGroup_parent);
}

typedef VECTOR(Object *) ThreadGroups;

ThreadGroups thread_group_children(const Object *group, Arena *arena);
