/* A recording's clock, whose fuel compiled code keeps in a register. That holds CLOCK_MARGIN less,
   so the subtraction of a tick also tells whether an alarm is near. */
#include "vm/outside/clock.h"

#include "vm/jit/x64/emitter.h"

#define IN_CLOCK(base, member) at(base, offsetof(Clock, member))

void emit_fuel_to_clock(Assembler *out) {
    if (is_deterministic()) {
        x86_load_immediate(out, R11, (intptr_t)&the_clock);
        x86_immediate(out, WIDE | X86_ADD, in(FUEL_REGISTER), CLOCK_MARGIN);
        x86_move(out, IN_CLOCK(R11, fuel), in(FUEL_REGISTER));
    }
}

void emit_fuel_from_clock(Assembler *out) {
    if (is_deterministic()) {
        x86_load_immediate(out, R11, (intptr_t)&the_clock);
        x86_move(out, in(FUEL_REGISTER), IN_CLOCK(R11, fuel));
        x86_immediate(out, WIDE | X86_SUB, in(FUEL_REGISTER), CLOCK_MARGIN);
    }
}

void emit_clock_now(Assembler *out) {
    x86_load_immediate(out, RAX, (intptr_t)&the_clock);
    x86_move(out, in(R11), IN_CLOCK(RAX, limit));
    x86(out, WIDE | X86_SUB, R11, in(FUEL_REGISTER));
    x86_immediate(out, WIDE | X86_SUB, in(R11), CLOCK_MARGIN);
    x86(out, WIDE | X86_CMP, R11, IN_CLOCK(RAX, ceiling));
    x86(out, WIDE | (X86_CMOV + ON_GREATER), R11, IN_CLOCK(RAX, ceiling));
}

static void emit_trap(Emitter *emitter, const SlowPath *slow_path) {
    emit_service(emitter, slow_path->node, SERVICE_deoptimize_for_alarm);
}

void emit_tick(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    if (is_immediate(node, 0)) {
        x86_immediate(out, WIDE | X86_SUB, in(FUEL_REGISTER), immediate_of(node, 0));
    } else {
        x86(out, WIDE | X86_SUB, FUEL_REGISTER, input_operand(emitter, node, 0, RAX));
    }
    if (node->state) {
        x86_jump(out, ON_LESS_EQUAL, emit_slow_path(emitter, node, emit_trap).start);
    }
}
