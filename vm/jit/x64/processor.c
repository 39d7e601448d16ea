/* Which instructions this processor has, and reading its instructions and registers. */
#include <Zydis/Zydis.h>
#include <cpuid.h>
#include <ucontext.h>

#include "vm/jit/machine.h"
#include "vm/threads/memory_fault.h"

/* Every extension that the assembler's opcodes and byte_loops.c use: most of x86-64-v3. Emulators
   and hypervisors offer them in any combination, so none is taken to imply another. */
#define EXTENSIONS(X)     \
    X("sse4.2", "SSE4.2") \
    X("popcnt", "POPCNT") \
    X("avx", "AVX")       \
    X("avx2", "AVX2")     \
    X("fma", "FMA")       \
    X("bmi", "BMI1")      \
    X("bmi2", "BMI2")

/* clang's __builtin_cpu_supports does not know this one. */
static bool has_lzcnt(void) {
    const unsigned extended_features = 0x80000001;
    unsigned unused;
    unsigned features;
    return __get_cpuid(extended_features, &unused, &unused, &features, &unused) &&
           features & bit_LZCNT;
}

const char *machine_missing_feature(void) {
    __builtin_cpu_init();
#define X(feature, name)                    \
    if (!__builtin_cpu_supports(feature)) { \
        return name;                        \
    }
    EXTENSIONS(X)
#undef X
    return has_lzcnt() ? NULL : "LZCNT";
}

const char *machine_disassemble(Arena *arena, const char *address, size_t limit, size_t *length) {
    ZydisDisassembledInstruction instruction;
    ZyanStatus status = ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)address,
                                              address, limit, &instruction);
    INVARIANT(ZYAN_SUCCESS(status));
    *length = instruction.info.length;
    return arena_format(arena, "%s", instruction.text);
}

void *machine_program_counter(const void *context) {
    return (void *)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

char *machine_stack_pointer(const void *context) {
    return (char *)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
}

bool machine_skip_instruction(ucontext_t *context) {
    ZydisDecoder decoder;
    ZydisDecodedInstruction instruction;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, machine_program_counter(context),
                                                  ZYDIS_MAX_INSTRUCTION_LENGTH, &instruction))) {
        return false;
    }
    context->uc_mcontext.gregs[REG_RIP] += instruction.length;
    return true;
}
