#include "vm/threads/memory_fault.h"

#include "vm/outside/events.h"
#include "vm/threads/frame.h"
#include "vm/threads/hooks.h"
#include "vm/threads/safepoint.h"

/* Compiled code has Unsafe's accesses inline. */
static bool may_be_in_unsafe(const Thread *thread) {
    const Frame *frame = thread && thread->place == THREAD_INSIDE ? thread->frame : NULL;
    if (frame && frame->kind == FRAME_NATIVE) {
        return frame->method->builtin;
    }
    return frame && frame->kind == FRAME_COMPILED;
}

/* ---- The tiers poll at different places, so a recording throws at the next tick ---- */

static const Thread *faulted;

static void throw_fault(Thread *thread) {
    thread->requests |= REQUEST_THROW;
    thread_throw_if_requested(thread);
}

/* If that tick is a switch, the error is left to the thread's next fault. */
static void record_fault(Thread *thread) {
    if (thread == faulted) {
        record_begin(EVENT_MEMORY_FAULT);
        record_end();
        throw_fault(thread);
    }
}

void memory_fault_replay(Thread *thread) {
    replay_begin(EVENT_MEMORY_FAULT);
    replay_end();
    throw_fault(thread);
}

bool memory_fault_absorb(const siginfo_t *details, ucontext_t *context) {
    if (details->si_signo != SIGBUS || details->si_code != BUS_ADRERR ||
        !may_be_in_unsafe(current_thread) || !machine_skip_instruction(context)) {
        return false;
    }
    if (is_recording()) {
        faulted = current_thread;
        clock_set_alarm_at_tick(ALARM_FAULT, clock_now() + 1, record_fault);
    } else {
        current_thread->requests |= REQUEST_THROW;
    }
    return true;
}
