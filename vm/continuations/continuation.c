#include "vm/continuations/continuation.h"

#include "vm/continuations/context.h"
#include "vm/continuations/hooks.h"
#include "vm/core/lookup.h"
#include "vm/heap/heap.h"
#include "vm/interp/frames.h"
#include "vm/interp/interpreter.h"
#include "vm/library/continuation_fields.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/classes.h"
#include "vm/threads/stacks.h"

static Handle empty_chunk; /* of every continuation that is running */
static Handle held_chunk;  /* of every one whose frames a retained context holds */
static Method *enter;

void continuations_initialize(Thread *thread) {
    enter = upcall_method(thread, UPCALL_ENTER_CONTINUATION);
    /* It has no @Hidden, but the library expects no trace to show it. */
    upcall_method(thread, UPCALL_ENTER_SPECIAL)->traits |= TRAIT_HIDDEN;
    if (KNOWN(thread, StackChunk)) {
        empty_chunk = heap_new_global(heap_new_instance(thread, known.StackChunk));
        held_chunk = heap_new_global(heap_new_instance(thread, known.StackChunk));
    }
    if (!thread->exception) {
        chunk_object_fill(*held_chunk, NULL, NULL);
    }
}

void continuation_note_held(Object *continuation) {
    continuation_object_set_chunk(continuation, *held_chunk);
}

/* ---- Running ---- */

/* Takes the monitor, and moves the top frame past the instruction that asked for it. */
static void finish_entering(Thread *thread, const Stop *stop) {
    Frame *frame = thread->frame;
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, monitor_object_of(stop->waiter));
    monitor_resume(thread, object, stop->waiter);
    frame_hold_monitor(thread, frame, *object);
    if (!stop->is_at_entry) {
        frame->top--;
        frame->pc++;
    }
}

static void finish_waiting(Thread *thread, const Stop *stop) {
    monitor_resume(thread, &thread->frame->slots[0].object, stop->waiter);
    frame_finish(thread, thread->frame, (Value){0});
}

/* A monitor that is still taken makes the continuation yield again from here. */
static Resumption finish_stop(Thread *thread, Stop stop) {
    switch (stop.kind) {
    case STOP_PROBE:
        return RESUME_PAST_PROBE;
    case STOP_ENTERING:
        finish_entering(thread, &stop);
        return RESUME_EXECUTE;
    case STOP_WAITING:
        finish_waiting(thread, &stop);
        return RESUME_RETURNED;
    default:
        return RESUME_RETURNED;
    }
}

static void start_or_resume(Thread *thread, const Mount *mount) {
    continuation_object_set_chunk(*mount->continuation, *empty_chunk);
    if (thread->frame == mount->base) {
        call_method(thread, enter, NULL, (Value[]){{.handle = mount->continuation}, {.i = false}});
        return;
    }
    Resumption how = finish_stop(thread, *mount->stop);
    Frame *outermost = thread->frame;
    while (outermost->caller != mount->base) {
        outermost = outermost->caller;
    }
    interpreter_resume(thread, outermost, how, (Value){.i = NOT_PINNED});
}

/* Nothing here changes after _setjmp, so nothing needs to be volatile. */
static bool run_until_exit(Thread *thread, Mount *mount) {
    if (_setjmp(mount->exit)) {
        return true;
    }
    start_or_resume(thread, mount);
    return false;
}

bool continuation_run(Thread *thread, Mount *mount) {
    HANDLE_SCOPE(thread);
    mount->outer = thread->mount;
    thread->mount = mount;
    clock_tick();
    bool has_yielded = run_until_exit(thread, mount);
    clock_tick();
    thread->mount = mount->outer;
    return has_yielded;
}

void continuation_enter(Thread *thread, Handle continuation) {
    Stop stop = {.kind = STOP_YIELD};
    Mount mount = {.continuation = continuation,
                   .base = thread->frame,
                   .most_bytes = thread->stack_size,
                   .stop = &stop};
    const StackShape *shape = frozen_shape(*continuation);
    if (shape) {
        if ((char *)java_stack_top(thread) + shape->stack_bytes > thread->java_limit) {
            record_give_up("a continuation did not fit on its stack");
            throw_stack_overflow(thread);
            return;
        }
        frames_thaw(thread, *continuation);
        continuation_object_set_values(*continuation, NULL);
    }
    mount.base->flags |= FRAME_CALLS_FROM_C;
    continuation_run(thread, &mount);
    mount.base->flags &= ~FRAME_CALLS_FROM_C;
}

/* ---- Pinning ---- */

/* From `top` down to the mount's base. */
static Pinned pinned_by_code(const Thread *thread, const Frame *top, const Mount *mount) {
    if (mount->pins) {
        return PINNED_BY_REQUEST;
    }
    for (const Frame *frame = top; frame != mount->base; frame = frame->caller) {
        if (frame->kind == FRAME_NATIVE || frame->flags & FRAME_CALLS_FROM_C) {
            return PINNED_BY_NATIVE_FRAME;
        }
    }
    if (thread->reserve_depth || thread->clock_pauses) {
        return PINNED_BY_NATIVE_FRAME;
    }
    return !mount->base && thread->jni && jni_holds_monitors(thread) ? PINNED_BY_MONITOR
                                                                     : NOT_PINNED;
}

/* Only a virtual thread takes its lock identity along, and only in JDK 25 does the library expect
   that: on 21 it could deadlock, since a thread that wants the monitor keeps its carrier. */
static Pinned pinned_by_monitors(Thread *thread, const Mount *mount) {
    if (!mount->base && virtual_threads_unmount_at_monitors()) {
        return NOT_PINNED;
    }
    EACH_FRAME (frame, thread) {
        if (frame.frame == mount->base) {
            break;
        }
        if (frame_monitor(&frame, 0)) {
            return PINNED_BY_MONITOR;
        }
    }
    return NOT_PINNED;
}

Pinned continuation_pinned_at(const Thread *thread, StopKind kind) {
    bool is_in_own_native = kind == STOP_YIELD || kind == STOP_WAITING;
    return pinned_by_code(thread, is_in_own_native ? thread->frame->caller : thread->frame,
                          thread->mount);
}

const Mount *continuation_mount_of(const Thread *thread, const Object *scope) {
    const Mount *mount = thread->mount;
    while (mount && continuation_object_scope(*mount->continuation) != scope) {
        mount = mount->outer;
    }
    return mount;
}

Pinned continuation_pinned_within(Thread *thread, const Object *scope) {
    const Mount *last = continuation_mount_of(thread, scope);
    const Frame *top = thread->frame->caller;
    for (const Mount *mount = thread->mount; mount; mount = mount->outer) {
        Pinned pinned = pinned_by_code(thread, top, mount);
        pinned = pinned ? pinned : pinned_by_monitors(thread, mount);
        if (pinned || mount == last || !mount->base) {
            return pinned;
        }
        top = mount->base->caller;
    }
    return NOT_PINNED;
}

/* ---- Yielding ---- */

bool continuation_freeze(Thread *thread, Stop stop) {
    Mount *mount = thread->mount;
    *mount->stop = stop;
    /* A replay has larger stacks, but must pin the threads that its recording did. */
    size_t most_bytes = mount->most_bytes / (is_in_replay() ? REPLAY_STACK_FACTOR : 1);
    if (!mount->base && context_is_retained(thread)) {
        return frames_interpret(thread, mount->stop, most_bytes);
    }
    return !thread_lock_words_are_scarce() &&
           frames_freeze(thread, mount->base, mount->continuation, mount->stop, most_bytes);
}

void continuation_exit(Thread *thread) {
    _longjmp(thread->mount->exit, 1);
}

Pinned continuation_yield(Thread *thread) {
    if (!thread->mount) {
        return PINNED_BY_NATIVE_FRAME; /* a carrier's own frames, as in a debugger's call */
    }
    Pinned pinned = continuation_pinned_at(thread, STOP_YIELD);
    pinned = pinned ? pinned : pinned_by_monitors(thread, thread->mount);
    if (!pinned && continuation_freeze(thread, (Stop){.kind = STOP_YIELD})) {
        continuation_exit(thread);
    }
    /* The library has no reason for frames that do not fit, and parks the carrier for any. */
    return pinned ? pinned : PINNED_BY_NATIVE_FRAME;
}
