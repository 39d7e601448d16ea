#include "vm/threads/memory_fault.h"

#include "vm/threads/frame.h"
#include "vm/threads/hooks.h"

/* Compiled code has Unsafe's accesses inline. */
static bool may_be_in_unsafe(const Thread *thread) {
    const Frame *frame = thread && thread->place == THREAD_INSIDE ? thread->frame : NULL;
    if (frame && frame->kind == FRAME_NATIVE) {
        return frame->method->builtin;
    }
    return frame && frame->kind == FRAME_COMPILED;
}

bool memory_fault_absorb(const siginfo_t *details, ucontext_t *context) {
    if (details->si_signo != SIGBUS || details->si_code != BUS_ADRERR ||
        !may_be_in_unsafe(current_thread) || !machine_skip_instruction(context)) {
        return false;
    }
    current_thread->requests |= REQUEST_THROW;
    return true;
}
