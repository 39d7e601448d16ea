/* Decodes one instruction of a method's original bytecode. */
#pragma once

#include "protocol/bytecode/opcodes.h"
#include "protocol/support/base.h"

typedef enum Opcode {
#define X(name, code, mnemonic, operands, effect, flags) OP_##name = (code),
    OPCODES(X)
#undef X
        OPCODE_COUNT
} Opcode;

typedef enum OperandFormat {
    OPERANDS_NONE,
    OPERANDS_BYTE,
    OPERANDS_SHORT,
    OPERANDS_SLOT,
    OPERANDS_INCREMENT,
    OPERANDS_POOL_BYTE,
    OPERANDS_POOL,
    OPERANDS_CALL_SITE,
    OPERANDS_DIMENSIONS,
    OPERANDS_ARRAY_TYPE,
    OPERANDS_BRANCH,
    OPERANDS_FAR_BRANCH,
    OPERANDS_TABLE,
    OPERANDS_LOOKUP,
    OPERANDS_WIDE,
} OperandFormat;

enum OpcodeFlags {
    MAY_THROW = 1,
    ENDS_FLOW = 2, /* control never falls through to the next instruction */
};

typedef struct OpcodeInfo {
    const char *mnemonic;
    const char *effect;
    OperandFormat format;
    unsigned flags;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];

typedef struct Bytecode {
    /* The general form: iload_2 and wide iload are OP_ILOAD, ldc_w is OP_LDC, goto_w is OP_GOTO,
       jsr_w is OP_JSR, and iconst_N and bipush are OP_SIPUSH. */
    Opcode opcode;
    Opcode written; /* as in the class file; for a wide instruction, the opcode that it widens */
    bool wide;
    uint32_t length;
    uint16_t index; /* a slot or a constant-pool index */
    int32_t value;  /* a constant, an increment, an array type, dimensions or an argument count */
    int32_t target; /* the offset of a branch's target or of a switch's default; else -1 */
    uint32_t case_count;
    const uint8_t *cases; /* read through bytecode_case */
} Bytecode;

typedef struct SwitchCase {
    int32_t key;
    int32_t target;
} SwitchCase;

/* False when the opcode is unknown, the instruction runs past the end, or a target lies outside
   the code. Whether targets and indexes make sense is the verifier's business. */
bool bytecode_decode(const uint8_t *code, uint32_t code_length, uint32_t offset, Bytecode *out);
SwitchCase bytecode_case(const Bytecode *instruction, uint32_t offset, uint32_t index);
/* The offset of the instruction that covers `offset`, or -1 if none does. */
int32_t bytecode_start_of(const uint8_t *code, uint32_t code_length, uint32_t offset);

static inline bool opcode_is_invoke(Opcode opcode) {
    return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEDYNAMIC;
}

/* Whether a Bytecode's `index` is into the constant pool. */
static inline bool opcode_names_constant(Opcode opcode) {
    OperandFormat format = opcode_info[opcode].format;
    return format == OPERANDS_POOL_BYTE || format == OPERANDS_POOL ||
           format == OPERANDS_CALL_SITE || format == OPERANDS_DIMENSIONS;
}

static inline bool opcode_is_return(Opcode opcode) {
    return opcode >= OP_IRETURN && opcode <= OP_RETURN;
}

static inline uint16_t read_big_endian_16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read_big_endian_32(const uint8_t *bytes) {
    return (uint32_t)read_big_endian_16(bytes) << 16 | read_big_endian_16(bytes + 2);
}
