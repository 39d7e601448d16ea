/* How compiled code uses the processor.

   r15 holds the Thread. rax, r11 and xmm15 are scratch within one node, so that the allocator has
   no fixed registers to think of but a call's. No register survives a call to Java. In a recording
   or a replay r14 holds the clock's fuel, less CLOCK_MARGIN; C code finds it in the_clock.

   A call passes slots, as the interpreter does, so no adapter needs a descriptor: the first eight
   in general registers, and the rest in their places above the thread's top record. rax carries
   the Method in and the result out. An int in a register is zero-extended.

   A frame is a fixed number of words below its return address. Word 0 is kept for a PendingDeopt.
 */
#pragma once

#include "vm/jit/ir/ir.h"
#include "vm/options/run_mode.h"
#include "vm/threads/frame.h"

typedef enum Register {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    XMM0 = FIRST_VECTOR,
    XMM15 = XMM0 + 15,
    REGISTER_COUNT,
    THREAD_REGISTER = R15,
    FUEL_REGISTER = R14,
    SCRATCH_REGISTER = R11,
} Register;

enum {
    ARGUMENT_REGISTERS = 8,
    VECTOR_SIZE = 32, /* in bytes, as AVX2 has it */
    /* A stub saves registers this many words below its return address, in the order of their
       numbers. The one word more keeps the stack aligned for C. */
    SAVED_WORDS = REGISTER_COUNT + 1,
};

static inline uint32_t general_registers(void) {
    uint32_t reserved = 1U << RAX | 1U << RSP | 1U << R11 | 1U << THREAD_REGISTER;
    return 0xffffU & ~(is_deterministic() ? reserved | 1U << FUEL_REGISTER : reserved);
}

#define VECTOR_REGISTERS (0x7fffU << XMM0)
#define KEPT_BY_C (1U << RBX | 1U << RBP | 1U << R12 | 1U << R13 | 1U << R14)

static inline Register argument_register(unsigned slot) {
    static const Register registers[] = {
        RSI, RDX, RCX, R8, R9, RDI, R10, RBX, /* only a vector loop has more */ RBP, R12, R13, R14};
    return registers[slot];
}

/* A leaf's arguments are either all floating-point or none. */
static inline Register call_input_register(const Node *call, unsigned index) {
    static const Register c_registers[] = {RDI, RSI, RDX, RCX, R8, R9};
    if (call->operation == IR_CALL_LEAF) {
        return kind_is_floating(call->inputs[index]->kind) ? XMM0 + index : c_registers[index];
    }
    bool is_method = call->operation == IR_CALL && index + 1 == call->input_count;
    return is_method ? RAX : argument_register(index);
}

/* From the top record. */
static inline size_t passed_slot_offset(unsigned slot) {
    return sizeof(Frame) + slot * sizeof(Value);
}
