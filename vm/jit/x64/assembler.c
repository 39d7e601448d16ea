#include "vm/jit/x64/assembler.h"

#include <string.h>

enum { MODRM_SIB = 4, MODRM_NO_BASE = 5 };

static bool fits_8(int64_t value) {
    return value == (int8_t)value;
}

void x86_bytes(Assembler *assembler, uint64_t bytes, unsigned count) {
    while (assembler->bytes.count + sizeof bytes > assembler->bytes.capacity) {
        assembler->bytes.items =
            vector_grow(assembler->arena, assembler->bytes.items, &assembler->bytes.capacity, 1);
    }
    memcpy(assembler->bytes.items + assembler->bytes.count, &bytes, sizeof bytes);
    assembler->bytes.count += count;
}

static void byte(Assembler *assembler, unsigned value) {
    x86_bytes(assembler, value, 1);
}

static void encode_operand(Assembler *assembler, unsigned reg, Operand operand) {
    unsigned middle = (reg & 7) << 3;
    unsigned base = operand.base & 7;
    if (!operand.is_memory) {
        byte(assembler, 0xc0 | middle | base);
        return;
    }
    bool based = operand.base != NO_REGISTER;
    bool indexed = operand.index != NO_REGISTER;
    unsigned mode = !based || (!operand.offset && base != MODRM_NO_BASE) ? 0
                    : fits_8(operand.offset)                             ? 1
                                                                         : 2;
    if (based && !indexed && base != MODRM_SIB) {
        byte(assembler, mode << 6 | middle | base);
    } else {
        byte(assembler, mode << 6 | middle | MODRM_SIB);
        byte(assembler, operand.scale << 6 | (indexed ? operand.index & 7 : MODRM_SIB) << 3 |
                            (based ? base : MODRM_NO_BASE));
    }
    x86_bytes(assembler, (uint32_t)operand.offset, mode == 1 ? 1 : mode == 2 || !based ? 4 : 0);
}

/* The R, X and B bits of a REX prefix. */
static unsigned extension_bits(unsigned reg, Operand operand) {
    unsigned bits = reg >> 3 & 1 ? 4 : 0;
    bits |= operand.is_memory && operand.index != NO_REGISTER && operand.index & 8 ? 2 : 0;
    return bits | (operand.base != NO_REGISTER && operand.base & 8 ? 1 : 0);
}

void x86_three(Assembler *assembler, unsigned opcode, unsigned reg, unsigned second,
               Operand operand) {
    unsigned bits = extension_bits(reg, operand);
    unsigned map = opcode >> 8 & 3;
    unsigned tail = (~second & 15) << 3 | (opcode & WHOLE_VECTOR ? 4 : 0) | (opcode >> 10 & 3);
    if (map == 1 && !(bits & 3) && !(opcode & WIDE)) {
        x86_bytes(assembler, 0xc5 | ((bits ? 0 : 0x80) | tail) << 8, 2);
    } else {
        x86_bytes(assembler,
                  0xc4 | ((~bits & 7) << 5 | map) << 8 | ((opcode & WIDE ? 0x80 : 0) | tail) << 16,
                  3);
    }
    byte(assembler, opcode & 0xff);
    encode_operand(assembler, reg, operand);
}

static void encode_opcode(Assembler *assembler, unsigned opcode, unsigned bits, bool needs_rex) {
    static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2};
    if (opcode & LOCKED) {
        byte(assembler, 0xf0);
    }
    if (opcode >> 10 & 3) {
        byte(assembler, prefixes[opcode >> 10 & 3]);
    }
    if (bits || opcode & WIDE || needs_rex) {
        byte(assembler, 0x40 | (opcode & WIDE ? 8 : 0) | bits);
    }
    if (opcode & MAP_0F) {
        byte(assembler, 0x0f);
    }
    byte(assembler, opcode & 0xff);
}

void x86(Assembler *assembler, unsigned opcode, unsigned reg, Operand operand) {
    if (opcode & VEX) {
        x86_three(assembler, opcode, reg, 0, operand);
        return;
    }
    /* Without a REX prefix, byte registers 4 to 7 would be ah to bh. */
    bool needs_rex =
        opcode & BYTE_REGISTER && (reg >= RSP || (!operand.is_memory && operand.base >= RSP));
    encode_opcode(assembler, opcode, extension_bits(reg, operand), needs_rex);
    encode_operand(assembler, reg, operand);
}

void x86_short(Assembler *assembler, unsigned opcode, unsigned reg) {
    encode_opcode(assembler, opcode + (reg & 7), reg >> 3 & 1, false);
}

void x86_immediate(Assembler *assembler, unsigned opcode, Operand operand, int32_t value) {
    x86(assembler, (opcode & (WIDE | LOCKED)) | (fits_8(value) ? 0x83 : 0x81), opcode >> 3 & 7,
        operand);
    x86_bytes(assembler, (uint32_t)value, fits_8(value) ? 1 : 4);
}

void x86_compare_byte(Assembler *assembler, Operand operand, uint8_t value) {
    x86(assembler, 0x80, X86_CMP >> 3, operand);
    byte(assembler, value);
}

void x86_store_immediate(Assembler *assembler, unsigned size, Operand operand, int32_t value) {
    x86(assembler,
        size == 1   ? 0xc6
        : size == 2 ? PREFIX_66 | 0xc7
        : size == 4 ? 0xc7
                    : WIDE | 0xc7,
        0, operand);
    x86_bytes(assembler, (uint32_t)value, SMALLER(size, 4));
}

void x86_shift(Assembler *assembler, unsigned wide, Extension shift, unsigned reg, unsigned count) {
    x86(assembler, wide | 0xc1, shift, in(reg));
    byte(assembler, count);
}

void x86_load_immediate(Assembler *assembler, unsigned reg, int64_t value) {
    if (value < 0 && fits_32(value)) {
        x86_store_immediate(assembler, sizeof value, in(reg), (int32_t)value);
        return;
    }
    bool wide = value != (uint32_t)value;
    x86_short(assembler, (wide ? WIDE : 0) | 0xb8, reg);
    x86_bytes(assembler, value, wide ? 8 : 4);
}

static bool is_vector(Operand operand) {
    return !operand.is_memory && operand.base >= XMM0;
}

void x86_move(Assembler *assembler, Operand to, Operand from) {
    if (to.is_memory) {
        x86(assembler, is_vector(from) ? X86_MOVSD_STORE : WIDE | X86_STORE, from.base, to);
    } else if (!from.is_memory && from.base == to.base) {
        return;
    } else if (is_vector(to)) {
        x86(assembler,
            from.is_memory    ? X86_MOVSD_LOAD
            : is_vector(from) ? X86_MOVAPS
                              : WIDE | X86_MOVD_TO_VECTOR,
            to.base, from);
    } else if (is_vector(from)) {
        x86(assembler, WIDE | X86_MOVD_FROM_VECTOR, from.base, to);
    } else {
        x86(assembler, WIDE | X86_LOAD, to.base, from);
    }
}

void x86_undefined(Assembler *assembler) {
    x86_bytes(assembler, 0x0b0f, 2);
}

void x86_align(Assembler *assembler, unsigned alignment) {
    static const uint64_t no_operations[] = {0,        0x90,       0x9066,   0x001f0f, 0x00401f0f,
                                             0x441f0f, 0x441f0f66, 0x801f0f, 0x841f0f};
    for (unsigned rest; (rest = -x86_here(assembler) % alignment);) {
        x86_bytes(assembler, no_operations[SMALLER(rest, 8)], SMALLER(rest, 8));
    }
}

/* ---- Jumps ---- */

Label x86_label(Assembler *assembler) {
    VECTOR_PUSH_IN(assembler->arena, &assembler->labels, -1);
    return assembler->labels.count - 1;
}

void x86_bind(Assembler *assembler, Label label) {
    assembler->labels.items[label] = x86_here(assembler);
}

void x86_entry(Assembler *assembler, Label label, uint32_t origin) {
    x86_bytes(assembler, 0, 4);
    VECTOR_PUSH_IN(assembler->arena, &assembler->fixups,
                   (Fixup){x86_here(assembler), origin, label});
}

static void long_jump(Assembler *assembler, Flags flags) {
    x86_bytes(assembler, flags == ALWAYS ? 0xe9 : 0x800f + (flags << 8), flags == ALWAYS ? 1 : 2);
}

uint32_t x86_skip(Assembler *assembler, Flags flags) {
    x86_bytes(assembler, flags == ALWAYS ? 0xeb : 0x70 + flags, 2);
    return x86_here(assembler);
}

void x86_land(Assembler *assembler, uint32_t skip) {
    INVARIANT(fits_8(x86_here(assembler) - skip));
    assembler->bytes.items[skip - 1] = x86_here(assembler) - skip;
}

void x86_jump(Assembler *assembler, Flags flags, Label label) {
    int64_t target = assembler->labels.items[label];
    int64_t distance = target - x86_here(assembler) - 2;
    if (target >= 0 && fits_8(distance)) {
        uint32_t end = x86_skip(assembler, flags);
        assembler->bytes.items[end - 1] = (uint8_t)distance;
    } else {
        long_jump(assembler, flags);
        x86_entry(assembler, label, x86_here(assembler) + 4);
    }
}

void x86_call_label(Assembler *assembler, Label label) {
    byte(assembler, 0xe8);
    x86_entry(assembler, label, x86_here(assembler) + 4);
}

void x86_address(Assembler *assembler, unsigned reg, Label label) {
    encode_opcode(assembler, WIDE | X86_LEA, reg & 8 ? 4 : 0, false);
    byte(assembler, (reg & 7) << 3 | MODRM_NO_BASE);
    x86_entry(assembler, label, x86_here(assembler) + 4);
}

static void far_target(Assembler *assembler, const void *target) {
    x86_bytes(assembler, 0, 4);
    VECTOR_PUSH_IN(assembler->arena, &assembler->far_calls,
                   (struct FarCall){x86_here(assembler), target});
}

void x86_call(Assembler *assembler, const void *target) {
    byte(assembler, 0xe8);
    far_target(assembler, target);
}

void x86_jump_far(Assembler *assembler, Flags flags, const void *target) {
    long_jump(assembler, flags);
    far_target(assembler, target);
}

static void patch(Assembler *assembler, uint32_t end, int64_t distance) {
    INVARIANT(fits_32(distance));
    memcpy(assembler->bytes.items + end - 4, &distance, 4);
}

void x86_finish(Assembler *assembler, const void *address) {
    VECTOR_EACH (fixup, &assembler->fixups) {
        INVARIANT(assembler->labels.items[fixup->label] >= 0);
        patch(assembler, fixup->end, assembler->labels.items[fixup->label] - fixup->origin);
    }
    VECTOR_EACH (call, &assembler->far_calls) {
        patch(assembler, call->end, (const char *)call->target - (const char *)address - call->end);
    }
}
