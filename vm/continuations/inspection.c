/* Looking at virtual threads without changing them or the heap. */
#include "vm/continuations/freezer.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/heap/walk.h"
#include "vm/library/continuation_fields.h"
#include "vm/library/thread_fields.h"

ThreadStatus virtual_thread_status(const Object *object) {
    const Thread *context = thread_of(object);
    const Thread *platform = context ? context->platform : NULL;
    switch (*virtual_object_state(object) & ~VIRTUAL_BEING_READ) {
    case VIRTUAL_NEW:
        return STATUS_NEW;
    case VIRTUAL_RUNNING:
        return platform != context ? thread_object_status(platform->object) : STATUS_RUNNABLE;
    case VIRTUAL_PARKED:
    case VIRTUAL_PINNED:
        return STATUS_PARKED;
    case VIRTUAL_TIMED_PARKED:
    case VIRTUAL_TIMED_PINNED:
        return STATUS_TIMED_PARKED;
    case VIRTUAL_BLOCKING:
    case VIRTUAL_BLOCKED:
        return STATUS_BLOCKED;
    case VIRTUAL_WAIT:
        return STATUS_WAITING;
    case VIRTUAL_TIMED_WAIT:
        return STATUS_TIMED_WAITING;
    case VIRTUAL_TERMINATED:
        return STATUS_TERMINATED;
    default:
        return STATUS_RUNNABLE;
    }
}

static void list_region(VirtualThreads *threads, const Region *region) {
    for (char *place = region->base; place < region->top; place += walk_step((Object *)place)) {
        Object *object = (Object *)place;
        if (!gap_size(object) && virtual_thread_is(object)) {
            VirtualState state = *virtual_object_state(object);
            if (state != VIRTUAL_NEW && state != VIRTUAL_TERMINATED) {
                VECTOR_PUSH(threads, object);
            }
        }
    }
}

VirtualThreads virtual_threads_list(void) {
    VirtualThreads threads = {0};
    if (known.VirtualThread) {
        walk_cover_buffers(true);
        for (Space space = 0; space < SPACE_METASPACE; space++) {
            list_region(&threads, &heap.regions[space]);
        }
        walk_cover_buffers(false);
    }
    return threads;
}

static Thread *copy_frozen(FrozenView *view, Object *continuation) {
    Thread *copy = &view->thread;
    const StackShape *shape = frozen_shape(continuation);
    Stop stop = shape ? frozen_stop(continuation) : (Stop){0};
    copy->platform = copy;
    copy->frame = NULL;
    copy->monitors.count = 0;
    copy->lock_word = stop.lock_word;
    copy->blocked_on = stop.waiter ? monitor_object_of(stop.waiter) : NULL;
    if (shape && shape->stack_bytes > view->capacity) {
        view->capacity = 2 * shape->stack_bytes;
        copy->java_base = reallocate(copy->java_base, view->capacity);
    }
    if (shape) {
        frames_thaw(copy, continuation);
    }
    return copy;
}

Thread *virtual_thread_view(FrozenView *view, Object *object) {
    if (thread_of(object)) {
        return thread_of(object);
    }
    view->thread.object = view->thread.current = object;
    return copy_frozen(view, virtual_object_continuation(object));
}

static Thread *retained_context_of(const Object *continuation) {
    Thread *found = NULL;
    thread_list_lock();
    EACH_THREAD (context) {
        const Object *object = context->virtual && !context->carrier ? context->object : NULL;
        found = object && virtual_object_continuation(object) == continuation ? context : found;
    }
    thread_list_unlock();
    return found;
}

Thread *continuation_view(FrozenView *view, Object *continuation) {
    Thread *context = frozen_shape(continuation) ? NULL : retained_context_of(continuation);
    return context ? context : copy_frozen(view, continuation);
}

void frozen_view_free(FrozenView *view) {
    free(view->thread.java_base);
    VECTOR_FREE(&view->thread.monitors);
}
