#include "vm/runtime/memory_fault.h"

#include "vm/runtime/frame.h"

#ifdef __x86_64__
#include <Zydis/Zydis.h>

static bool skip_instruction(ucontext_t *context) {
    greg_t *pc = &context->uc_mcontext.gregs[REG_RIP];
    ZydisDecoder decoder;
    ZydisDecodedInstruction instruction;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, (const void *)*pc,
                                                  ZYDIS_MAX_INSTRUCTION_LENGTH, &instruction))) {
        return false;
    }
    *pc += instruction.length;
    return true;
}
#else
static bool skip_instruction(UNUSED ucontext_t *context) {
    return false;
}
#endif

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
        !may_be_in_unsafe(current_thread) || !skip_instruction(context)) {
        return false;
    }
    current_thread->requests |= REQUEST_THROW;
    return true;
}
