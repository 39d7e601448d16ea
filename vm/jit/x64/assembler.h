/* Encodes x86-64 instructions into a growing buffer. Jumps go to labels, fixed at the end. */
#pragma once

#include "vm/jit/x64/convention.h"

enum { NO_REGISTER = 0xff };

/* A register, or memory at base + (index << scale) + offset. */
typedef struct Operand {
    bool is_memory;
    uint8_t base;
    uint8_t index;
    uint8_t scale;
    int32_t offset;
} Operand;

typedef uint32_t Label;

typedef struct Fixup {
    uint32_t end; /* of a 32-bit field */
    uint32_t origin;
    Label label;
} Fixup;

typedef struct Assembler {
    Arena *arena;
    VECTOR(uint8_t) bytes;
    VECTOR(int64_t) labels; /* offsets; negative until bound */
    VECTOR(Fixup) fixups;
    VECTOR(struct FarCall {
        uint32_t end;
        const void *target;
    })
    far_calls;
} Assembler;

/* An opcode: | VEX | byte operand | prefix | map | code |. */
enum {
    MAP_0F = 1 << 8,
    MAP_0F38 = 2 << 8,
    MAP_0F3A = 3 << 8,
    PREFIX_66 = 1 << 10,
    PREFIX_F3 = 2 << 10,
    PREFIX_F2 = 3 << 10,
    BYTE_REGISTER = 1 << 12,
    VEX = 1 << 13,
    WIDE = 1 << 14,
    LOCKED = 1 << 15,
    WHOLE_VECTOR = 1 << 16, /* 256 bits */
};

/* X(name, mnemonic, encoding), each as `reg, operand` unless it is a store. */
#define MACHINE_OPCODES(X)                                            \
    X(ADD, "add", 0x03)                                               \
    X(OR, "or", 0x0b)                                                 \
    X(AND, "and", 0x23)                                               \
    X(SUB, "sub", 0x2b)                                               \
    X(XOR, "xor", 0x33)                                               \
    X(CMP, "cmp", 0x3b)                                               \
    X(TEST, "test", 0x85)                                             \
    X(LOAD, "mov", 0x8b)                                              \
    X(STORE, "mov", 0x89)                                             \
    X(STORE_8, "mov", BYTE_REGISTER | 0x88)                           \
    X(STORE_16, "mov", PREFIX_66 | 0x89)                              \
    X(LEA, "lea", 0x8d)                                               \
    X(XCHG, "xchg", 0x87)                                             \
    X(MOVSXD, "movsxd", WIDE | 0x63)                                  \
    X(MOVZX_8, "movzx", BYTE_REGISTER | MAP_0F | 0xb6)                \
    X(MOVZX_16, "movzx", MAP_0F | 0xb7)                               \
    X(MOVSX_8, "movsx", BYTE_REGISTER | MAP_0F | 0xbe)                \
    X(MOVSX_16, "movsx", MAP_0F | 0xbf)                               \
    X(IMUL, "imul", MAP_0F | 0xaf)                                    \
    X(CMOV, "cmovo", MAP_0F | 0x40)                                   \
    X(XADD, "xadd", LOCKED | MAP_0F | 0xc1)                           \
    X(CMPXCHG, "cmpxchg", LOCKED | MAP_0F | 0xb1)                     \
    X(POPCNT, "popcnt", PREFIX_F3 | MAP_0F | 0xb8)                    \
    X(TZCNT, "tzcnt", PREFIX_F3 | MAP_0F | 0xbc)                      \
    X(LZCNT, "lzcnt", PREFIX_F3 | MAP_0F | 0xbd)                      \
    X(SHLX, "shlx", VEX | PREFIX_66 | MAP_0F38 | 0xf7)                \
    X(SARX, "sarx", VEX | PREFIX_F3 | MAP_0F38 | 0xf7)                \
    X(SHRX, "shrx", VEX | PREFIX_F2 | MAP_0F38 | 0xf7)                \
    X(MOVSD_LOAD, "vmovsd", VEX | PREFIX_F2 | MAP_0F | 0x10)          \
    X(MOVSD_STORE, "vmovsd", VEX | PREFIX_F2 | MAP_0F | 0x11)         \
    X(MOVSS_LOAD, "vmovss", VEX | PREFIX_F3 | MAP_0F | 0x10)          \
    X(MOVSS_STORE, "vmovss", VEX | PREFIX_F3 | MAP_0F | 0x11)         \
    X(MOVAPS, "vmovaps", VEX | MAP_0F | 0x28)                         \
    X(ANDPS, "vandps", VEX | MAP_0F | 0x54)                           \
    X(ORPS, "vorps", VEX | MAP_0F | 0x56)                             \
    X(XORPS, "vxorps", VEX | MAP_0F | 0x57)                           \
    X(MOVD_TO_VECTOR, "vmovd", VEX | PREFIX_66 | MAP_0F | 0x6e)       \
    X(MOVD_FROM_VECTOR, "vmovd", VEX | PREFIX_66 | MAP_0F | 0x7e)     \
    X(UCOMISS, "vucomiss", VEX | MAP_0F | 0x2e)                       \
    X(UCOMISD, "vucomisd", VEX | PREFIX_66 | MAP_0F | 0x2e)           \
    X(FMADD213, "vfmadd213ss", VEX | PREFIX_66 | MAP_0F38 | 0xa9)     \
    /* These take PREFIX_F3 for a float or PREFIX_F2 for a double. */ \
    X(CVT_FROM_INTEGER, "vcvtsi2s", VEX | MAP_0F | 0x2a)              \
    X(CVT_TO_INTEGER, "vcvtts", VEX | MAP_0F | 0x2c)                  \
    X(CVT_PRECISION, "vcvts", VEX | MAP_0F | 0x5a)                    \
    X(SQRT_SCALAR, "vsqrts", VEX | MAP_0F | 0x51)                     \
    X(ADD_SCALAR, "vadds", VEX | MAP_0F | 0x58)                       \
    X(MUL_SCALAR, "vmuls", VEX | MAP_0F | 0x59)                       \
    X(SUB_SCALAR, "vsubs", VEX | MAP_0F | 0x5c)                       \
    X(MIN_SCALAR, "vmins", VEX | MAP_0F | 0x5d)                       \
    X(MAX_SCALAR, "vmaxs", VEX | MAP_0F | 0x5f)                       \
    X(DIV_SCALAR, "vdivs", VEX | MAP_0F | 0x5e)

enum {
#define X(name, mnemonic, encoding) X86_##name = (encoding),
    MACHINE_OPCODES(X)
#undef X
    /* These are followed by an immediate, or keep an extension in the register field. */
    X86_IMUL_IMMEDIATE = 0x69,
    X86_RORX = VEX | PREFIX_F2 | MAP_0F3A | 0xf0,
    X86_ROUNDSD = VEX | PREFIX_66 | MAP_0F3A | 0x0b,
    X86_SET = BYTE_REGISTER | MAP_0F | 0x90,
    X86_UNARY = 0xf7,
    X86_INDIRECT = 0xff,
};

typedef enum Extension {
    UNARY_NEG = 3,
    UNARY_IMUL = 5,
    UNARY_DIV = 6,
    UNARY_IDIV = 7,
    SHIFT_SHL = 4,
    SHIFT_SHR = 5,
    SHIFT_SAR = 7,
    INDIRECT_CALL = 2,
    INDIRECT_JUMP = 4,
} Extension;

/* Each is next to its opposite. */
typedef enum Flags {
    ON_OVERFLOW,
    ON_NO_OVERFLOW,
    ON_BELOW,
    ON_ABOVE_EQUAL,
    ON_EQUAL,
    ON_NOT_EQUAL,
    ON_BELOW_EQUAL,
    ON_ABOVE,
    ON_SIGN,
    ON_NO_SIGN,
    ON_PARITY,
    ON_NO_PARITY,
    ON_LESS,
    ON_GREATER_EQUAL,
    ON_LESS_EQUAL,
    ON_GREATER,
    ALWAYS,
} Flags;

static inline Operand in(unsigned place) {
    return (Operand){.base = place};
}

static inline Operand at(unsigned base, size_t offset) {
    return (Operand){true, base, NO_REGISTER, 0, (int32_t)offset};
}

static inline Operand at_index(unsigned base, unsigned index, unsigned scale, size_t offset) {
    return (Operand){true, base, index, scale, (int32_t)offset};
}

static inline bool fits_32(int64_t value) {
    return value == (int32_t)value;
}

static inline uint32_t x86_here(const Assembler *assembler) {
    return assembler->bytes.count;
}

void x86_bytes(Assembler *assembler, uint64_t bytes, unsigned count);
void x86(Assembler *assembler, unsigned opcode, unsigned reg, Operand operand);
/* A VEX instruction with a second source. */
void x86_three(Assembler *assembler, unsigned opcode, unsigned reg, unsigned second,
               Operand operand);
/* `opcode` is one from X86_ADD to X86_CMP, perhaps WIDE. */
void x86_immediate(Assembler *assembler, unsigned opcode, Operand operand, int32_t value);
void x86_compare_byte(Assembler *assembler, Operand operand, uint8_t value);
void x86_store_immediate(Assembler *assembler, unsigned size, Operand operand, int32_t value);
void x86_shift(Assembler *assembler, unsigned wide, Extension shift, unsigned reg, unsigned count);
/* Keeps the flags. */
void x86_load_immediate(Assembler *assembler, unsigned reg, int64_t value);
/* Copies 64 bits between registers of either sort, or between a register and memory. */
void x86_move(Assembler *assembler, Operand to, Operand from);
/* The instructions that keep their register in the opcode: push, pop and bswap. */
void x86_short(Assembler *assembler, unsigned opcode, unsigned reg);
enum { X86_PUSH = 0x50, X86_POP = 0x58, X86_BSWAP = MAP_0F | 0xc8, X86_RET = 0xc3, X86_CDQ = 0x99 };
void x86_undefined(Assembler *assembler);
void x86_align(Assembler *assembler, unsigned alignment);

Label x86_label(Assembler *assembler);
void x86_bind(Assembler *assembler, Label label);
void x86_jump(Assembler *assembler, Flags flags, Label label);
void x86_call_label(Assembler *assembler, Label label);
/* A short jump forwards, to where x86_land is called with the result. */
uint32_t x86_skip(Assembler *assembler, Flags flags);
void x86_land(Assembler *assembler, uint32_t skip);
/* lea of a label, and a table's 32-bit entry, which counts from `origin`. */
void x86_address(Assembler *assembler, unsigned reg, Label label);
void x86_entry(Assembler *assembler, Label label, uint32_t origin);
/* To an address in the code space. */
void x86_call(Assembler *assembler, const void *target);
void x86_jump_far(Assembler *assembler, Flags flags, const void *target);
/* Fixes all jumps for code that will run at `address`. */
void x86_finish(Assembler *assembler, const void *address);
