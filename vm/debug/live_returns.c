/* The live target's operations that divert frames: ForceEarlyReturn, PopFrames and Jump. Each marks
   frames, and the thread does the rest itself at their next instruction. */
#include <string.h>

#include "protocol/bytecode/bytecode.h"
#include "vm/debug/connection.h"
#include "vm/debug/invoke.h"
#include "vm/debug/jump.h"
#include "vm/debug/live.h"
#include "vm/debug/operations.h"
#include "vm/debug/step.h"
#include "vm/debug/values.h"
#include "vm/debug/virtual_threads.h"
#include "vm/interp/interpreter.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/threads/safepoint.h"

/* A thread pops in microseconds unless it is stuck. Eclipse waits 3 seconds for a reply. */
enum { POP_PATIENCE_SECONDS = 2 };

/* A thread holds one forced result, and a call can stop above the frame that is waiting for it. */
static bool has_forced_caller(FrameCursor frame) {
    while (frame_next(&frame)) {
        if (frame_marks(&frame) & FRAME_FORCE_RETURN) {
            return true;
        }
    }
    return false;
}

/* Bytecode returns all of these as ints. */
static bool is_int_letter(int letter) {
    return letter && strchr("ZBCSI", letter);
}

JdwpError live_force_return(UNUSED TargetCall *call, JdwpId thread, JdwpValue value) {
    DebugThread *record;
    JDWP_TRY(threads_retain(thread, &record));
    JDWP_TRY(record ? threads_find_stopped(thread, &record) : JDWP_ERROR_INVALID_THREAD);
    if (!record->frames.count) {
        return JDWP_ERROR_NO_MORE_FRAMES;
    }
    FrameCursor frame = stack_index_find(&record->frames, 0);
    if (!frame.body || has_forced_caller(frame) || virtual_threads_is_in_library(record)) {
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    const Method *method = frame.method;
    const char *descriptor = descriptor_result(method->descriptor->text);
    if (is_int_letter(*descriptor) && is_int_letter((int)value.tag)) {
        value.tag = (JdwpTag)*descriptor;
    }
    Value result;
    JDWP_TRY(values_accept_declared(value, method->holder, descriptor, &result));
    record->thread->forced_result = value_narrow(result, method->result);
    record->thread->forced_object = method->result == TYPE_REFERENCE ? result.object : NULL;
    frame_mark(&frame, FRAME_FORCE_RETURN | FRAME_REPORT_EXIT);
    return JDWP_OK;
}

/* A method handle ends in MethodHandle.linkToStatic or its like, whose last argument names the
   callee and is not passed on to it. */
static bool is_at_link(const FrameCursor *frame) {
    const Body *body = frame->body;
    Bytecode call;
    return frame->method->traits & TRAIT_LAMBDA_FORM &&
           bytecode_decode(body->code, body->code_length, (uint32_t)frame->bci, &call) &&
           call.opcode == OP_INVOKESTATIC &&
           starts_with(pool_member(body_pool(body), call.index).name->text, "linkTo");
}

/* That argument, which a handle's code has also kept in a slot; a VarHandle's has not. */
static Object *linked_member(const FrameCursor *frame) {
    for (unsigned slot = frame->body->max_slots; slot-- > 0;) {
        TypedValue held = frame_slot(frame, slot);
        if (held.kind == KIND_REFERENCE &&
            object_is_instance(held.value.object, known.MemberName)) {
            return held.value.object;
        }
    }
    return NULL;
}

static JdwpError check_poppable(DebugThread *record, uint32_t depth) {
    if (depth + 1 >= record->frames.count) {
        return JDWP_ERROR_NO_MORE_FRAMES;
    }
    if (record->invocation) {
        return JDWP_ERROR_ALREADY_INVOKING;
    }
    if (record->state == STATE_EVALUATING || virtual_threads_is_in_library(record)) {
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    FrameCursor frame;
    for (uint32_t i = 0; i <= depth; i++) {
        frame = stack_index_find(&record->frames, i);
        if (!frame.body || frame_called_from_vm(&frame)) {
            return JDWP_ERROR_OPAQUE_FRAME;
        }
    }
    FrameCursor caller = stack_index_find(&record->frames, depth + 1);
    bool can_call_again =
        values_hold_arguments(&frame) && (!is_at_link(&caller) || linked_member(&caller));
    return can_call_again && !record->thread->blocked_on ? JDWP_OK : JDWP_ERROR_OPAQUE_FRAME;
}

static void end_popping(DebugThread *record, DebugState state) {
    record->state = state;
    step_restart(record);
    threads_apply(record);
}

/* The thread may be in the middle of an instruction that waits for a suspended thread, to load or
   initialise a class. Returns false if it has popped after all. */
static bool call_off(DebugThread *record) {
    bool is_stuck = false;
    thread_hold(current_thread, record->thread);
    EACH_FRAME (frame, record->thread) {
        is_stuck |= (frame_marks(&frame) & (FRAME_POP | FRAME_JUMP)) != 0;
        frame_unmark(&frame, FRAME_POP | FRAME_JUMP);
    }
    if (is_stuck) {
        free(record->jump.zeroed_slots);
        record->jump = (Jump){0};
        end_popping(record, STATE_IN_PROGRAM);
    }
    thread_release(current_thread, record->thread);
    return is_stuck;
}

/* The thread runs, reporting nothing, until it has popped `count` frames and the next one, which is
   given `marks`, stands before an instruction. */
static JdwpError run_back(DebugThread *record, uint32_t count, unsigned marks) {
    FrameCursor frame = stack_index_find(&record->frames, 0);
    for (uint32_t i = 0; i < count; i++, frame_next(&frame)) {
        frame_unmark(&frame, FRAME_MARKS);
        frame_mark(&frame, FRAME_POP);
    }
    frame_unmark(&frame, FRAME_FORCE_RETURN);
    frame_mark(&frame, FRAME_STEPPING | marks);
    record->state = STATE_POPPING;
    record->popping_to = record->frames.count - count;
    threads_apply(record);
    while (record->state == STATE_POPPING) {
        if (!debug_wait_at_most(current_thread, POP_PATIENCE_SECONDS * 1000) &&
            record->state == STATE_POPPING && call_off(record)) {
            return JDWP_ERROR_OPAQUE_FRAME;
        }
    }
    return JDWP_OK;
}

JdwpError live_pop_frames(UNUSED TargetCall *call, JdwpId thread, uint32_t depth) {
    DebugThread *record;
    JDWP_TRY(threads_retain(thread, &record));
    JDWP_TRY(threads_find_stopped(thread, &record));
    JDWP_TRY(check_poppable(record, depth));
    return run_back(record, depth + 1, 0);
}

/* In the middle of an instruction, the frame would still change after it has been checked. */
static JdwpError check_movable(TargetCall *call, DebugThread *record, const FrameCursor *top) {
    if (record->invocation) {
        return JDWP_ERROR_ALREADY_INVOKING;
    }
    if (record->state != STATE_AT_EVENT || record->between_instructions != top->frame) {
        buffer_append_text(&call->detail, "the thread is in the middle of an instruction");
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    return JDWP_OK;
}

JdwpError live_jump(TargetCall *call, JdwpId thread, uint32_t depth, uint32_t offset) {
    DebugThread *record;
    FrameCursor frame;
    JDWP_TRY(threads_retain(thread, &record));
    JDWP_TRY(threads_find_stopped(thread, &record));
    JDWP_TRY(threads_find_frame(thread, depth, &frame));
    JDWP_TRY(depth ? check_poppable(record, depth - 1) : check_movable(call, record, &frame));
    bool *zeroed_slots = jump_plan(&frame, offset, &call->detail);
    if (!zeroed_slots) {
        return JDWP_ERROR_INVALID_LOCATION;
    }
    record->jump = (Jump){offset, zeroed_slots};
    return run_back(record, depth, FRAME_JUMP);
}

void live_on_jump(DebugThread *record) {
    Frame *frame = record->thread->frame;
    for (unsigned slot = 0; slot < frame->body->max_slots; slot++) {
        if (record->jump.zeroed_slots[slot]) {
            frame->slots[slot] = (Value){0};
        }
    }
    frame->flags = (frame->flags & ~FRAME_JUMP) | FRAME_STEPPING;
    interpreter_move_frame(frame, record->jump.target);
}

bool live_on_popped_instruction(DebugThread *record) {
    Thread *thread = record->thread;
    FrameCursor frame;
    frame_first(&frame, thread);
    if (frame_marks(&frame) & FRAME_POP || frame_height(&frame) != record->popping_to) {
        return false;
    }
    bool has_jumped = record->jump.zeroed_slots;
    free(record->jump.zeroed_slots);
    record->jump = (Jump){0};
    if (is_at_link(&frame)) {
        frame_set_operand(&frame, frame_operand_count(&frame) - 1,
                          (Value){.object = linked_member(&frame)});
    }
    debug_lock(thread);
    end_popping(record, STATE_AT_EVENT);
    debug_wake();
    debug_unlock(thread);
    const Frame *outer = record->between_instructions;
    record->between_instructions = frame.frame;
    invoke_serve(record);
    record->between_instructions = outer;
    return has_jumped && !(frame_marks(&frame) & FRAME_DIVERTED);
}
