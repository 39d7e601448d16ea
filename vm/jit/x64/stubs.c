/* The few pieces of machine code that lie between compiled code and C. */
#include "vm/jit/runtime/code.h"
#include "vm/jit/x64/emitter.h"

Stubs stubs;

typedef Outcome (*ServiceFunction)(Thread *thread, uintptr_t first, uintptr_t second);

static void move_registers(Assembler *out, bool saving) {
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++) {
        Operand saved = at(RSP, reg * sizeof(Value));
        if ((general_registers() | VECTOR_REGISTERS) >> reg & 1) {
            x86_move(out, saving ? saved : in(reg), saving ? in(reg) : saved);
        }
    }
}

static void generate_service(Assembler *out, ServiceFunction function, Saving saving) {
    int32_t size = (saving == SAVES_REGISTERS ? SAVED_WORDS : 1) * sizeof(Value);
    x86_immediate(out, WIDE | X86_SUB, in(RSP), size);
    if (saving == SAVES_REGISTERS) {
        move_registers(out, true);
    }
    x86_move(out, in(RBP), IN_THREAD(frame));
    for (unsigned slot = 0; saving == SAVES_ARGUMENTS && slot < ARGUMENT_REGISTERS; slot++) {
        x86_move(out, at(RBP, passed_slot_offset(slot)), in(argument_register(slot)));
    }
    x86(out, WIDE | X86_LEA, RDI, at(RSP, size));
    x86_move(out, at(RBP, offsetof(Frame, compiled)), in(RDI));
    x86_move(out, in(RDI), in(THREAD_REGISTER));
    x86_move(out, in(RSI), in(RAX));
    x86_move(out, in(RDX), in(R11));
    emit_fuel_to_clock(out);
    x86_load_immediate(out, RAX, (intptr_t)function);
    x86(out, X86_INDIRECT, INDIRECT_CALL, in(RAX));
    emit_fuel_from_clock(out);
    x86(out, WIDE | X86_TEST, RDX, in(RDX));
    uint32_t ordinary = x86_skip(out, ON_EQUAL);
    x86_move(out, in(RSP), in(RDX));
    x86_bytes(out, X86_RET, 1);
    x86_land(out, ordinary);
    if (saving == SAVES_REGISTERS) {
        move_registers(out, false);
    }
    x86_immediate(out, WIDE | X86_ADD, in(RSP), size);
    x86_bytes(out, X86_RET, 1);
}

/* Returns the offset of the return address. */
static uint32_t generate_entry(Assembler *out) {
    static const Register kept[] = {RBX, RBP, R12, R13, R14, R15, RAX /* to align the stack */};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        x86_short(out, X86_PUSH, kept[i]);
    }
    emit_fuel_from_clock(out);
    x86_move(out, in(THREAD_REGISTER), in(RDI));
    x86_move(out, in(R11), in(RSI));
    x86_move(out, in(RAX), in(RDX));
    x86_move(out, in(RBP), in(RCX));
    for (unsigned slot = 0; slot < ARGUMENT_REGISTERS; slot++) {
        x86_move(out, in(argument_register(slot)), at(RBP, slot * sizeof(Value)));
    }
    x86(out, X86_INDIRECT, INDIRECT_CALL, in(R11));
    uint32_t entered = x86_here(out);
    emit_fuel_to_clock(out);
    for (size_t i = COUNT_OF(kept); i-- > 0;) {
        x86_short(out, X86_POP, kept[i] == RAX ? RCX : kept[i]);
    }
    x86_bytes(out, X86_RET, 1);
    return entered;
}

/* A class in a display has already been looked for; only the others need the service. */
static void generate_subtype_test(Assembler *out, Label service) {
    x86_compare_byte(out, at(R11, offsetof(Class, display_index)), DISPLAY_SIZE);
    uint32_t absent = x86_skip(out, ON_NOT_EQUAL);
    x86_short(out, X86_PUSH, RAX);
    x86_call_label(out, service);
    x86_short(out, X86_POP, R11);
    x86_immediate(out, X86_CMP, in(RAX), 1);
    x86_land(out, absent);
    x86_bytes(out, X86_RET, 1);
}

void machine_generate_stubs(void) {
    static const struct {
        ServiceFunction function;
        Saving saving;
    } services[] = {
#define X(name, saving) {service_##name, SAVES_##saving},
        SERVICES(X)
#undef X
    };
    AUTO_RELEASE Arena arena = {0};
    Assembler out = {.arena = &arena};
    uint32_t entered = generate_entry(&out);
    for (Service service = 0; service < SERVICE_COUNT; service++) {
        x86_align(&out, 16);
        x86_bind(&out, x86_label(&out));
        generate_service(&out, services[service].function, services[service].saving);
    }
    uint32_t is_subtype = x86_here(&out);
    generate_subtype_test(&out, SERVICE_is_subtype);
    /* The return address that led here is still just below the stack pointer. */
    uint32_t deoptimized = x86_here(&out);
    x86_immediate(&out, WIDE | X86_SUB, in(RSP), sizeof(void *));
    x86_jump(&out, ALWAYS, SERVICE_deoptimize);

    char *start = code_space_place(&(MachineCode){.assembler = &out, .size = x86_here(&out)}, NULL);
    for (Service service = 0; service < SERVICE_COUNT; service++) {
        stubs.services[service] = start + out.labels.items[service];
    }
    stubs.enter = (__typeof__(stubs.enter))(void *)start;
    stubs.entered = start + entered;
    stubs.is_subtype = start + is_subtype;
    stubs.deoptimized = start + deoptimized;
    stubs.selector.compiled_entry = stubs.services[SERVICE_call];
}
