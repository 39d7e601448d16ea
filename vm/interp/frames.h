/* What the dispatch loop leaves to ordinary functions: the rare ways into and out of a frame.
   The top frame's pc and top have been saved. */
#pragma once

#include "vm/interp/code.h"
#include "vm/threads/frame.h"
#include "vm/threads/ticks.h"

/* Follows method-handle plumbing to the method that really runs, with its entry chosen. Collects
   only in order to throw. */
Method *callee_settle(Thread *thread, Method *method, Value *slots);
/* Whether the interpreter runs a settled method, in this thread. */
bool callee_is_interpreted(const Thread *thread, const Method *method);
/* Calls a settled method that is not interpreted. */
Value callee_run(Thread *thread, Method *method, Value *slots);

static inline bool frame_fits(const Thread *thread, const Body *body, const Value *slots) {
    return (char *)(slots + body->max_slots + body->max_stack) + sizeof(Frame) <=
           thread->java_limit;
}

/* For a call that does not fit: true if it may use the reserve, else throws. */
bool stack_extend_or_throw(Thread *thread);

static inline Frame *frame_push(Thread *thread, Frame *caller, Body *body, Value *slots) {
    Frame *frame = (Frame *)(slots + body->max_slots);
    frame->caller = caller;
    frame->body = body;
    frame->slots = slots;
    frame->flags = 0;
    frame->kind = FRAME_INTERPRETED;
    thread->frame = frame;
    return frame;
}

static inline Frame *frame_push_native(Thread *thread, Method *method, Value *slots) {
    Frame *frame = (Frame *)(slots + method->argument_slots);
    frame->caller = thread->frame;
    frame->method = method;
    frame->slots = slots;
    frame->flags = 0;
    frame->kind = FRAME_NATIVE;
    thread->frame = frame;
    return frame;
}

/* Until the frame ends. */
static inline void frame_pause_clock(Thread *thread, Frame *frame) {
    frame->flags |= FRAME_PAUSES_CLOCK;
    ticks_pause(thread);
}

static inline void frame_resume_clock(Thread *thread, Frame *frame) {
    if (UNLIKELY(frame->flags & FRAME_PAUSES_CLOCK)) {
        frame->flags &= ~FRAME_PAUSES_CLOCK;
        ticks_resume(thread);
    }
}

/* Enters the monitor of a synchronized method. */
void frame_lock(Thread *thread, Frame *frame, const Method *method);
void frame_enter_monitor(Thread *thread, Frame *frame, Handle object);
/* Throws unless the frame holds it. */
void frame_exit_monitor(Thread *thread, Frame *frame, Object *object);

/* Does what the frame's flags ask for at its end, and pops it. Returns the result, which may have
   moved; an exception may now be pending instead. */
Value frame_finish(Thread *thread, Frame *frame, Value result);
/* What a frame with FRAME_FORCE_RETURN is to return. */
Value frame_forced_result(const Thread *thread, const Frame *frame);
/* Pops a frame marked FRAME_POP, leaving its arguments in thread->popped_arguments. */
void frame_abandon(Thread *thread, Frame *frame);
/* Puts those back on the caller's operand stack. */
void frame_restore_arguments(Thread *thread, Frame *caller);
/* Unwinds to the frame that goes on, and returns it; NULL once a FRAME_RETURNS_TO_C one has ended.
 */
Frame *frame_unwind(Thread *thread);
