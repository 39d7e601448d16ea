/* When to compile, and the ways from the interpreter into compiled code. */
#include "vm/jit/jit.h"

#include <string.h>

#include "vm/interp/frames.h"
#include "vm/interp/profile.h"
#include "vm/jit/queue.h"
#include "vm/jit/runtime/activation.h"
#include "vm/options/compiler_settings.h"
#include "vm/options/options.h"

enum {
    /* Calls before a method is compiled: enough for a profile, and for compiling to pay. */
    CALLS_TO_COMPILE = JIT_CALL_PERIOD,
    /* A period of a loop is this much more work than a period of calls. */
    LOOP_HEAT = 4,
};

static bool started;

void jit_initialize(UNUSED Thread *thread) {
    started = compiler_is_available();
}

static void request(Thread *thread, Request wanted) {
    queue_add(wanted);
    if (options.compile_everything || jit_settings.wait_for_compiler) {
        queue_await(thread);
    }
}

static bool lacks_code(Body *body) {
    const Compilations *compilations = compilations_of(body);
    return !compilations->code && !compilations->bailed &&
           body->method->entry == ENTRY_INTERPRETED && !body_is_obsolete(body);
}

void jit_on_hot_method(Thread *thread, Body *body) {
    if (started && (profile_invocations(body) >= CALLS_TO_COMPILE || options.compile_everything) &&
        lacks_code(body)) {
        request(thread, (Request){body, -1, 0, 1});
    }
}

/* ---- Entering ---- */

static void begin_run(Thread *thread, Frame *run, Frame *caller, Value *slots) {
    run->caller = caller;
    run->slots = slots;
    run->kind = FRAME_COMPILED;
    thread->frame = run;
}

Value jit_call(Thread *thread, Method *method, Value *slots) {
    Frame *run = (Frame *)(slots + method->argument_slots);
    run->flags = 0;
    begin_run(thread, run, thread->frame, slots);
    for (unsigned slot = ARGUMENT_REGISTERS; slot < method->argument_slots; slot++) {
        frame_operands(run)[slot] = slots[slot];
    }
    Value result = stubs.enter(thread, __atomic_load_n(&method->compiled_entry, __ATOMIC_ACQUIRE),
                               method, slots);
    thread->frame = run->caller;
    return result;
}

static unsigned monitors_of(const Thread *thread, const Frame *frame) {
    size_t first = thread->monitors.count;
    while (first && thread->monitors.items[first - 1].frame == frame) {
        first--;
    }
    return thread->monitors.count - first;
}

static Code *loop_code(const Compilations *compilations, int32_t bci) {
    mutex_lock(&code_lock);
    Code *code = compilations->loops;
    while (code && code->loop_bci != bci) {
        code = code->next_loop;
    }
    mutex_unlock(&code_lock);
    return code;
}

/* A loop that stays hot through one call needs code of its own; else the method's will do. */
static void request_for_loop(Thread *thread, const Frame *frame, int32_t bci) {
    Body *body = frame->body;
    Compilations *compilations = body->compilations;
    uint32_t calls = profile_invocations(body);
    bool same_call = compilations->calls_at_last_loop == calls;
    compilations->calls_at_last_loop = calls;
    if (calls > 1 && lacks_code(body)) {
        request(thread, (Request){body, -1, 0, LOOP_HEAT});
    }
    if ((same_call || options.compile_everything) && !compilations->bailed_in_loop) {
        request(thread, (Request){body, bci, monitors_of(thread, frame), LOOP_HEAT});
    }
}

/* The frame's record becomes the run's, with its slots, operands and monitors passed above it. */
static void hand_over(Thread *thread, Frame *frame, unsigned monitors) {
    Value *passed = frame_operands(frame);
    size_t depth = frame->top - passed;
    size_t slots = frame->body->max_slots;
    memmove(passed + slots, passed, depth * sizeof(Value));
    memcpy(passed, frame->slots, slots * sizeof(Value));
    while (monitors--) {
        passed[slots + depth + monitors].object = VECTOR_POP(&thread->monitors).object;
    }
    frame->flags &= ~FRAME_HOLDS_MONITORS;
    frame_resume_clock(thread, frame);
    begin_run(thread, frame, frame->caller, frame->slots);
}

Resumed jit_on_hot_loop(Thread *thread, Frame *frame) {
    Resumed resumed = {.how = RESUME_EXECUTE};
    if (!started || (char *)__builtin_frame_address(0) < thread->native_limit) {
        return resumed;
    }
    int32_t bci = (int32_t)interpreter_bci(frame);
    const Code *code = loop_code(compilations_of(frame->body), bci);
    if (!code) {
        request_for_loop(thread, frame, bci);
    } else if (code->loop_monitors == monitors_of(thread, frame)) {
        hand_over(thread, frame, code->loop_monitors);
        frame->compiled[RUN_RESUMPTION] = &resumed.how;
        resumed.result = stubs.enter(thread, code->start, NULL, frame_operands(frame));
    }
    return resumed;
}
