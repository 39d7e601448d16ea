/* Mounting and unmounting: a virtual thread's passage into a context and out again.

   A thread passes between its conditions without a poll, so at a safepoint it is in exactly one. */
#include "vm/continuations/virtual_thread.h"

#include "vm/continuations/context.h"
#include "vm/continuations/hooks.h"
#include "vm/heap/heap.h"
#include "vm/heap/hooks.h"
#include "vm/interp/probe.h"
#include "vm/library/continuation_fields.h"
#include "vm/library/thread_fields.h"
#include "vm/options/options.h"
#include "vm/options/run_mode.h"
#include "vm/runtime/exception.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/stacks.h"

bool virtual_thread_is(const Object *object) {
    return object_class(object) == known.VirtualThread;
}

static Thread *new_context(Thread *self) {
    Thread *context = thread_new_context(self, options.stack_size);
    if (context) {
        context->virtual = allocate_zeroed(sizeof(VirtualContext));
        if (debug_wants(DEBUG_THREADS)) {
            debug_on_thread_created(self, context);
        }
    }
    return context;
}

/* Setting a thread aside changes the library's state, which a recording's history would show. There
   a suspended virtual thread halts at the gate with its carrier. */
static bool must_be_set_aside(const Thread *context) {
    return context->requests & REQUEST_SUSPEND && !is_deterministic();
}

static bool debugger_follows(const Thread *context) {
    return UNLIKELY(debug_wants(DEBUG_VIRTUAL_THREADS) || context->virtual->was_retained);
}

/* ---- Between frozen and having a context ---- */

static void take_frames(Thread *context, Object *continuation) {
    Stop stop = context->virtual->stop = frozen_stop(continuation);
    frames_thaw(context, continuation);
    continuation_object_set_values(continuation, NULL);
    context->blocked_on = stop.waiter ? monitor_object_of(stop.waiter) : NULL;
    if (stop.lock_word && stop.lock_word != context->lock_word) {
        thread_take_lock_word(context, stop.lock_word);
    }
}

static void occupy(Thread *context, Object *object) {
    Object *continuation = virtual_object_continuation(object);
    context->object = context->current = object;
    *context->virtual = (VirtualContext){.has_started = frozen_shape(continuation) != NULL};
    if (context->virtual->has_started) {
        take_frames(context, continuation);
    }
    atomic_store_explicit(thread_object_record(object), context, memory_order_release);
}

static void vacate(Thread *context) {
    atomic_store_explicit(thread_object_record(context->object), NULL, memory_order_release);
    context->object = context->current = context->blocked_on = NULL;
}

/* Its last frame has returned a little before the library says so. */
static bool is_alive(const Object *object) {
    VirtualState state = *virtual_object_state(object);
    return state != VIRTUAL_NEW && state != VIRTUAL_TERMINATED &&
           (thread_of(object) || !continuation_object_is_done(virtual_object_continuation(object)));
}

static Thread *mark_retained(Thread *context) {
    context->virtual->is_retained = context->virtual->was_retained = true;
    return context;
}

Thread *virtual_thread_retain(Thread *self, Handle object) {
    if (self->object == *object) {
        return mark_retained(self);
    }
    /* The thread list cannot change during the safepoint, so the context is made before it. */
    Thread *fresh = NULL;
    Thread *context = NULL;
    for (bool may_try = true; !context && may_try && is_alive(*object);) {
        if (!fresh && !thread_of(*object)) {
            fresh = new_context(self);
            may_try = fresh;
        }
        safepoint_begin(self);
        if (fresh && !thread_of(*object) && is_alive(*object)) {
            occupy(fresh, *object);
            fresh = NULL;
        }
        context = thread_of(*object) ? mark_retained(thread_of(*object)) : NULL;
        safepoint_end(self);
    }
    if (fresh) {
        thread_discard(self, fresh);
    }
    return context;
}

void virtual_thread_release(Thread *context) {
    context->virtual->is_retained = false;
}

/* ---- Running ---- */

/* NULL with an exception pending, or when the thread has been set aside. */
static Thread *context_to_mount(Thread *platform) {
    Carrier *carrier = platform->carrier;
    if (UNLIKELY(!carrier->spare) && !(carrier->spare = new_context(platform))) {
        throw_out_of_memory(platform, "unable to map the stack of a virtual thread");
        return NULL;
    }
    Thread *context = thread_of(platform->current);
    if (UNLIKELY(context)) {
        return is_deterministic() || set_aside_admit(context) ? context : NULL;
    }
    context = carrier->spare;
    occupy(context, platform->current);
    return context;
}

/* Returns false if the debugger has suspended the thread, which has then been set aside. */
static bool report_mount(Thread *context) {
    debug_on_virtual_mount(context);
    if (!context->virtual->has_started) {
        context->virtual->has_started = true;
        debug_on_virtual_start(context);
    }
    if (must_be_set_aside(context)) {
        set_aside(mark_retained(context));
        return false;
    }
    return true;
}

/* Returns whether the thread is still alive. */
static bool run_mounted(Thread *context, Handle continuation) {
    if (debugger_follows(context) && !report_mount(context)) {
        return true;
    }
    context->virtual->has_started = true;
    Mount mount; /* not zeroed, since most of it is the jmp_buf */
    mount.continuation = continuation;
    mount.base = NULL;
    mount.most_bytes = stacks_room(context);
    mount.pins = 0;
    mount.stop = &context->virtual->stop;
    return continuation_run(context, &mount);
}

/* Returns whether the thread keeps its context. */
static bool finish_unmount(Thread *context) {
    Object *continuation = virtual_object_continuation(context->object);
    if (frozen_shape(continuation) && context_is_retained(context)) {
        take_frames(context, continuation); /* it was retained while it froze them */
    }
    bool keeps_context = !frozen_shape(continuation);
    if (keeps_context) {
        continuation_note_held(continuation);
    }
    if (debugger_follows(context)) {
        debug_on_virtual_unmount(context);
    }
    if (!keeps_context && context->virtual->stop.lock_word) {
        thread_take_lock_word(context, 0); /* the old one goes with the frozen monitors */
    }
    return keeps_context;
}

static void finish_life(Thread *context) {
    context->platform->exception = exception_take(context);
    if (context->virtual->uncaught) {
        dump_report_uncaught(context->virtual->uncaught);
        heap_delete_root(context->virtual->uncaught);
        context->is_ending_without_memory = false;
    }
    if (debugger_follows(context)) {
        debug_on_virtual_end(context);
    }
    if (context->jni) {
        native_release_thread(context);
    }
}

static void enter_context(Thread *platform, Thread *context) {
    size_t thawed_bytes = (size_t)((char *)java_stack_top(context) - context->java_base);
    context->java_limit =
        context->java_base + SMALLER(thawed_bytes + context->stack_size, stacks_room(context));
    context->native_limit = platform->native_limit;
    context->carrier = platform->carrier;
    atomic_store_explicit(&context->platform, platform, memory_order_release);
    thread_switch(platform, context);
}

static void leave_context(Thread *context, Thread *platform) {
    atomic_store_explicit(&context->platform, context, memory_order_release);
    context->carrier = NULL;
    thread_switch(context, platform);
}

void virtual_thread_run(Thread *platform, Handle continuation) {
    Thread *context = context_to_mount(platform);
    if (!context) {
        return;
    }
    enter_context(platform, context);
    bool keeps_context = false;
    if (run_mounted(context, continuation)) {
        keeps_context = finish_unmount(context);
    } else {
        finish_life(context);
    }
    if (keeps_context) {
        context->virtual->was_retained = true;
    } else {
        vacate(context);
    }
    bool is_reusable = !context->virtual->was_retained;
    if (!is_reusable && platform->carrier->spare == context) {
        platform->carrier->spare = NULL;
    }
    leave_context(context, platform);
    if (!is_reusable && !keeps_context) {
        thread_discard(platform, context);
    }
}

bool context_can_be_preempted(const Thread *thread, StopKind kind) {
    return thread->mount && !thread->mount->base && thread->current == thread->object &&
           *virtual_object_state(thread->object) == VIRTUAL_RUNNING &&
           !continuation_pinned_at(thread, kind);
}

void virtual_thread_give_way(Thread *thread, int32_t bci) {
    if (thread->virtual && !is_deterministic() && context_can_be_preempted(thread, STOP_PROBE) &&
        !monitor_is_owned_by(virtual_object_interrupt_lock(thread->object), thread)) {
        mark_retained(thread);
        if (continuation_freeze(thread, (Stop){STOP_PROBE, .is_at_entry = bci == PROBE_ENTRY})) {
            set_aside(thread);
            continuation_exit(thread);
        }
    }
}
