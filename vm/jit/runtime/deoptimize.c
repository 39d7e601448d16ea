/* Giving a compiled frame to the interpreter, and carrying exceptions through compiled frames. */
#include "vm/interp/frames.h"
#include "vm/interp/probe.h"
#include "vm/interp/timing.h"
#include "vm/jit/front/flow.h"
#include "vm/jit/jit.h"
#include "vm/jit/queue.h"
#include "vm/jit/runtime/activation.h"
#include "vm/jit/runtime/virtual_objects.h"
#include "vm/link/handlers.h"
#include "vm/outside/events.h"
#include "vm/runtime/exception.h"
#include "vm/threads/monitor.h"

/* Pushes the record's callers first, and returns the outermost frame. */
static Frame *rebuild(Thread *thread, const Activation *activation, const FrameRecord *record,
                      Value *base) {
    const FrameRecord *caller = activation_record(activation, record->caller);
    Frame *outermost = caller ? rebuild(thread, activation, caller, base) : NULL;
    Body *body = record_body(activation, record);
    unsigned marks = activation_marks(activation, record);
    Frame *frame = interpreter_push_frame(thread, caller ? thread->frame->top : base, body,
                                          record_bci(record), record->depth);
    unsigned index = 0;
    for (unsigned i = 0; i < body->max_slots; i++) {
        frame->slots[i] = activation_read(activation, record, index++);
    }
    for (unsigned i = 0; i < record->depth; i++) {
        frame_operands(frame)[i] = activation_read(activation, record, index++);
    }
    for (unsigned i = 0; i < record->monitor_count; i++) {
        Object *object = activation_read(activation, record, index++).object;
        if (object == handle_get(released_slot_marker)) {
            continue; /* a virtual one that could not be built */
        }
        if (record_elides(record, i)) {
            monitor_enter_without_blocking(thread, object);
        }
        frame_hold_monitor(thread, frame, object);
    }
    frame->flags |= marks;
    if (record_bci(record) != PROBE_ENTRY && body_timing(body) == TIMING_ATOMIC) {
        frame_pause_clock(thread, frame);
    }
    return outermost ? outermost : frame;
}

unsigned jit_elided_entries(const Thread *owner, const Object *object) {
    unsigned entries = 0;
    EACH_ACTIVATION(activation, owner) {
        EACH_RECORD(record, &activation) {
            unsigned first = record_length(&activation, record) - record->monitor_count;
            for (unsigned i = 0; i < record->monitor_count; i++) {
                entries += record_elides(record, i) &&
                           activation_read(&activation, record, first + i).object == object;
            }
        }
    }
    return entries;
}

/* Moves the top frame to the next instruction, and takes these operands from it. */
static void finish_instruction(Thread *thread, uint32_t next_bci, unsigned popped) {
    Frame *frame = thread->frame;
    uint16_t flags = frame->flags;
    thread->frame = frame->caller;
    interpreter_push_frame(thread, frame->slots, frame->body, (int32_t)next_bci,
                           frame->top - frame_operands(frame) - popped);
    frame->flags = flags;
}

/* The top frame's state is from before it waited for the monitor that it now has. */
static void complete_locking(Thread *thread, int32_t bci) {
    Frame *frame = thread->frame;
    const Method *method = frame->body->method;
    if (bci == PROBE_ENTRY) {
        frame_hold_monitor(thread, frame,
                           method_is_static(method) ? *method->holder->mirror
                                                    : frame->slots[0].object);
    } else {
        finish_instruction(thread, bci + 1, 1);
        frame_hold_monitor(thread, frame, frame->top->object);
    }
}

/* False for a call that an intrinsic has replaced, which must start again. */
static bool complete_allocation(Thread *thread, int32_t bci, Value object) {
    Bytecode instruction = body_instruction(thread->frame->body, bci);
    Opcode opcode = instruction.opcode;
    if (opcode_is_invoke(opcode)) {
        return false;
    }
    finish_instruction(thread, bci + instruction.length,
                       opcode == OP_MULTIANEWARRAY ? instruction.value : opcode != OP_NEW);
    *thread->frame->top++ = object;
    return true;
}

static Resumption resumption_at(Thread *thread, DeoptMode deopt_mode, int32_t bci, Value result) {
    if (thread->exception) {
        return RESUME_THROWN;
    }
    if (deopt_mode == DEOPT_AFTER_LOCK) {
        complete_locking(thread, bci);
    }
    /* Of the services that stop within an instruction, only those that allocate give a result. */
    if (deopt_mode == DEOPT_AFTER_PROBE &&
        !(result.object && complete_allocation(thread, bci, result))) {
        return RESUME_PAST_PROBE;
    }
    return deopt_mode == DEOPT_AFTER_CALL ? RESUME_RETURNED : RESUME_EXECUTE;
}

/* Returns false if there is no memory for them. A collection may move `result`. */
static bool build_objects(Thread *thread, const Activation *activation, Value *result) {
    if (virtual_objects_build(thread, activation)) {
        return true;
    }
    if (thread->popped_arguments) {
        return false; /* the collector does not know them */
    }
    HANDLE_SCOPE(thread);
    bool is_reference = activation->safepoint->gives_reference && !thread->exception;
    Handle kept = is_reference ? handle_new(thread, result->object) : NULL;
    bool are_built = virtual_objects_build_or_collect(thread, activation);
    result->object = kept ? *kept : result->object;
    return are_built;
}

/* Frames that lack their objects cannot go on, not even to a handler. */
static void give_up_frames(Thread *thread, const Frame *outermost) {
    for (Frame *frame = thread->frame; frame != outermost->caller; frame = frame->caller) {
        frame->flags |= FRAME_OVERFLOWED;
    }
    record_give_up("the heap had no room for a compiled frame's objects");
    thread->exception = NULL;
    throw_out_of_memory(thread, "Java heap space");
}

/* Returns with the frame popped, and perhaps with an exception pending for its caller. */
static Value interpret(Thread *thread, const Activation *activation, Value result) {
    bool is_whole = build_objects(thread, activation, &result);
    Frame run = *activation->run;
    bool replaced_loop = activation->code->loop_bci >= 0;
    const FrameRecord *innermost = activation_record(activation, activation->safepoint->record);
    activation->run->compiled[RUN_STACK] = activation_caller(activation);
    /* A frame that came by on-stack replacement goes back to the interpreter that had it, so that
       a loop which changes tier again and again does not grow the native stack. */
    if (replaced_loop) {
        thread->frame = run.caller;
    }
    Frame *outermost =
        rebuild(thread, activation, innermost, replaced_loop ? run.slots : java_stack_top(thread));
    if (UNLIKELY(!is_whole)) {
        give_up_frames(thread, outermost);
    }
    Resumption how =
        resumption_at(thread, activation->safepoint->deopt_mode, record_bci(innermost), result);
    activation_free_pending_deopt(activation);
    if (!replaced_loop) {
        return interpreter_resume(thread, outermost, how, result);
    }
    outermost->flags |= run.flags & FRAME_RETURNS_TO_C;
    *(Resumption *)run.compiled[RUN_RESUMPTION] = how;
    return result;
}

/* Deoptimises the frame once the stack has been cut back to it, so that it has its room again. */
static Outcome return_to_deoptimize(const Activation *frame) {
    activation_schedule_deopt(frame);
    return (Outcome){.stack = frame->stack};
}

void deoptimize_on_return(Thread *thread) {
    Activation activation;
    if (activation_innermost(&activation, thread)) {
        activation_schedule_deopt(&activation);
    }
}

Outcome deoptimize(Thread *thread, const Activation *activation, Value result) {
    void **stack = activation_caller(activation);
    bool ends_run = *stack == stubs.entered;
    result = interpret(thread, activation, result);
    if (!ends_run && thread->exception) {
        return unwind(thread);
    }
    Activation caller;
    if (!ends_run && thread->popped_arguments && activation_at(&caller, activation->run, stack)) {
        return return_to_deoptimize(&caller);
    }
    if (!ends_run && clock_is_near_alarm()) {
        deoptimize_on_return(thread);
    }
    return (Outcome){result, stack};
}

void note_handlers(const Activation *activation) {
    EACH_RECORD(record, activation) {
        Body *body = record_body(activation, record);
        if (record->monitor_count || body_covers(body, record_bci(record))) {
            body->compilations->catches = true;
        }
    }
}

static bool is_plain_call(const Activation *frame) {
    return frame->safepoint->is_call && !activation_pending_deopt(frame);
}

/* Finds the first frame that an exception does not just pass. Without one, `stack` ends the run. */
static bool find_obstacle(Activation *frame, Frame *run) {
    void **stack = run->compiled[RUN_STACK];
    for (; activation_at(frame, run, stack); stack = activation_caller(frame)) {
        if (!is_plain_call(frame) || frame->safepoint->landing ||
            frame->safepoint->reason != REASON_NEVER || frame->code->loop_bci >= 0) {
            return true;
        }
    }
    frame->stack = stack;
    return false;
}

static bool surely_catches(const Activation *frame, const Object *exception) {
    EACH_RECORD(record, frame) {
        if (exception_is_surely_caught(exception, record_body(frame, record), record_bci(record))) {
            return true;
        }
    }
    return false;
}

Outcome unwind(Thread *thread) {
    Frame *run = thread->frame;
    Activation frame;
    bool stops = find_obstacle(&frame, run);
    /* IDEs always ask for uncaught exceptions, so the caught ones must get past that cheaply. */
    if (exception_observers && (stops || frame.stack != run->compiled[RUN_STACK])) {
        if (stops && !caught_exception_observers && surely_catches(&frame, thread->exception)) {
            thread->noticed_exception = thread->exception;
        } else {
            exception_notice(thread);
            stops = find_obstacle(&frame, run); /* a debugger may have changed any frame */
        }
    }
    run->compiled[RUN_STACK] = frame.stack;
    if (!stops) {
        return (Outcome){.stack = frame.stack};
    }
    if (is_plain_call(&frame) && frame.safepoint->landing) {
        *frame.stack = frame.code->start + frame.safepoint->landing;
        return (Outcome){.stack = frame.stack};
    }
    if (is_plain_call(&frame) && frame.safepoint->reason != REASON_NEVER) {
        note_handlers(&frame);
        queue_count_trap(frame.code);
    }
    return frame.safepoint->is_call ? return_to_deoptimize(&frame)
                                    : deoptimize(thread, &frame, (Value){0});
}
