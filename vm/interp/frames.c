#include "vm/interp/frames.h"

#include <string.h>

#include "vm/interp/hooks.h"
#include "vm/interp/interpreter.h"
#include "vm/interp/probe.h"
#include "vm/interp/timing.h"
#include "vm/library/continuation_fields.h"
#include "vm/library/known.h"
#include "vm/link/handlers.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/threads/monitor.h"

unsigned interpreter_bci(const Frame *frame) {
    return frame->pc->bci;
}

Frame *interpreter_push_frame(Thread *thread, Value *slots, Body *body, int32_t bci,
                              unsigned depth) {
    Frame *frame = frame_push(thread, thread->frame, body, slots);
    frame->pc = bci == PROBE_ENTRY ? code_of(body) : code_at(body, bci);
    frame->top = frame_operands(frame) + depth;
    /* Compiled code may be in a call that the interpreter has never made. */
    if (bci != PROBE_ENTRY && opcode_is_invoke(body->code[bci])) {
        code_count_slots(body, frame->pc);
    }
    return frame;
}

void interpreter_move_frame(Frame *frame, uint32_t bci) {
    frame->pc = code_at(frame->body, (int32_t)bci);
    frame->top = frame_operands(frame);
}

bool stack_extend_or_throw(Thread *thread) {
    if (timing_defer_overflow(thread) || stack_overflow_try_reserve(thread)) {
        return true;
    }
    throw_stack_overflow(thread);
    return false;
}

void frame_enter_monitor(Thread *thread, Frame *frame, Handle object) {
    if (!monitor_try_enter(thread, *object)) {
        monitor_enter_for_frame(thread, object);
    }
    if (LIKELY(!thread->exception)) {
        frame_hold_monitor(thread, frame, *object);
    }
}

void frame_lock(Thread *thread, Frame *frame, const Method *method) {
    HANDLE_SCOPE(thread);
    frame_enter_monitor(thread, frame,
                        handle_new(thread, method_is_static(method) ? class_mirror(method->holder)
                                                                    : frame->slots[0].object));
}

static void throw_unbalanced(Thread *thread) {
    throw_new(thread, "java/lang/IllegalMonitorStateException", NULL);
}

void frame_exit_monitor(Thread *thread, Frame *frame, Object *object) {
    HeldMonitor *first = thread->monitors.items;
    for (size_t i = thread->monitors.count; i-- && first[i].frame == frame;) {
        if (first[i].object == object && monitor_exit(thread, object)) {
            memmove(first + i, first + i + 1, (--thread->monitors.count - i) * sizeof *first);
            return;
        }
    }
    throw_unbalanced(thread);
}

static const Method *frame_method(const Frame *frame) {
    return frame->kind == FRAME_NATIVE ? frame->method : frame->body->method;
}

/* Returns whether the frame held just what its method's own synchronization accounts for. */
static bool release_monitors(Thread *thread, const Frame *frame) {
    int expected = frame_method(frame)->access & ACC_SYNCHRONIZED ? 1 : 0;
    while (thread->monitors.count && VECTOR_LAST(&thread->monitors).frame == frame) {
        expected -= monitor_exit(thread, VECTOR_POP(&thread->monitors).object);
    }
    return !expected;
}

Value frame_forced_result(const Thread *thread, const Frame *frame) {
    return frame_method(frame)->result == TYPE_REFERENCE ? (Value){.object = thread->forced_object}
                                                         : thread->forced_result;
}

Value frame_finish(Thread *thread, Frame *frame, Value result) {
    HANDLE_SCOPE(thread);
    bool is_reference = frame_method(frame)->result == TYPE_REFERENCE;
    Value held = is_reference ? (Value){.handle = handle_new(thread, result.object)} : result;
    if (frame->flags & FRAME_REPORT_EXIT) {
        debug_on_frame_exit(thread, held);
    }
    if (frame->flags & FRAME_FORCE_RETURN) { /* the debugger may have forced another at that stop */
        result = frame_forced_result(thread, frame);
        held = is_reference ? (Value){.handle = handle_new(thread, result.object)} : result;
        thread->forced_object = NULL;
    }
    if (frame->flags & FRAME_HOLDS_MONITORS && !release_monitors(thread, frame) &&
        !(frame->flags & FRAME_FORCE_RETURN)) {
        throw_unbalanced(thread);
    }
    if (frame->flags & FRAME_USES_RESERVE) {
        stack_overflow_throw_delayed(thread);
    }
    frame_resume_clock(thread, frame);
    thread->frame = frame->caller;
    return thread->exception ? (Value){0}
           : is_reference    ? (Value){.object = handle_get(held.handle)}
                             : result;
}

void frame_abandon(Thread *thread, Frame *frame) {
    release_monitors(thread, frame);
    if (frame->flags & FRAME_USES_RESERVE) {
        thread_close_reserve(thread);
    }
    frame_resume_clock(thread, frame);
    thread->popped_arguments = allocate_zeroed(MAXIMUM_ARGUMENTS * sizeof(Value));
    memcpy(thread->popped_arguments, frame->slots,
           frame->body->method->argument_slots * sizeof(Value));
    thread->frame = frame->caller;
}

/* The callee of a linked call had an appendix too, which the count of the site leaves out. */
void frame_restore_arguments(Thread *thread, Frame *caller) {
    memcpy(caller->top, thread->popped_arguments, caller->pc->argument_slots * sizeof(Value));
    caller->top += caller->pc->argument_slots;
    free(thread->popped_arguments);
    thread->popped_arguments = NULL;
}

/* A debugger may pop or end the frame while it is stopped at the throw. */
static bool is_redirected(const Frame *frame) {
    return frame->flags & FRAME_DIVERTED;
}

static bool catch_in(Thread *thread, Frame *frame) {
    if (exception_observers) {
        exception_notice(thread);
    }
    bool may_catch = !is_redirected(frame) && !(frame->flags & FRAME_OVERFLOWED);
    int32_t target = may_catch ? exception_find_handler(thread, frame->body, frame->pc->bci) : -1;
    if (target >= 0) {
        clock_tick();
        frame->pc = code_at(frame->body, target);
        frame->top = frame_operands(frame);
        frame->top++->object = exception_take(thread);
        if (thread->virtual && method_runs_virtual_task(frame->body->method)) {
            virtual_thread_on_uncaught(thread, &frame_operands(frame)->object);
        }
    } else if (is_redirected(frame)) {
        exception_take(thread);
    }
    return !thread->exception;
}

Frame *frame_unwind(Thread *thread) {
    for (Frame *frame = thread->frame;; frame = frame->caller) {
        if (catch_in(thread, frame)) {
            return frame;
        }
        frame_finish(thread, frame, (Value){0});
        if (frame->flags & FRAME_RETURNS_TO_C) {
            return NULL;
        }
    }
}
