#include "protocol/bytecode/bytecode.h"

const OpcodeInfo opcode_info[OPCODE_COUNT] = {
#define X(name, code, mnemonic, operands, effect, flags) \
    [code] = {mnemonic, effect, OPERANDS_##operands, flags},
    OPCODES(X)
#undef X
};

static const uint8_t fixed_length[] = {
    [OPERANDS_NONE] = 1,       [OPERANDS_BYTE] = 2,      [OPERANDS_SHORT] = 3,
    [OPERANDS_SLOT] = 2,       [OPERANDS_INCREMENT] = 3, [OPERANDS_POOL_BYTE] = 2,
    [OPERANDS_POOL] = 3,       [OPERANDS_CALL_SITE] = 5, [OPERANDS_DIMENSIONS] = 4,
    [OPERANDS_ARRAY_TYPE] = 2, [OPERANDS_BRANCH] = 3,    [OPERANDS_FAR_BRANCH] = 5,
    [OPERANDS_TABLE] = 1,      [OPERANDS_LOOKUP] = 1,    [OPERANDS_WIDE] = 4,
};

static int32_t read_signed_32(const uint8_t *bytes) {
    return (int32_t)read_big_endian_32(bytes);
}

static bool is_inside(int32_t target, uint32_t code_length) {
    return (uint32_t)target < code_length;
}

SwitchCase bytecode_case(const Bytecode *instruction, uint32_t offset, uint32_t index) {
    if (instruction->opcode == OP_TABLESWITCH) {
        return (SwitchCase){instruction->value + (int32_t)index,
                            (int32_t)offset + read_signed_32(instruction->cases + index * 4)};
    }
    const uint8_t *pair = instruction->cases + index * 8;
    return (SwitchCase){read_signed_32(pair), (int32_t)offset + read_signed_32(pair + 4)};
}

static bool decode_switch(const uint8_t *code, uint32_t code_length, uint32_t offset,
                          Bytecode *out) {
    bool table = out->opcode == OP_TABLESWITCH;
    size_t header = align_up(offset + 1, 4);
    size_t cases = header + (table ? 12 : 8);
    if (cases > code_length) {
        return false;
    }
    out->target = (int32_t)offset + read_signed_32(code + header);
    out->value = read_signed_32(code + header + 4);
    int64_t count =
        table ? (int64_t)read_signed_32(code + header + 8) - out->value + 1 : out->value;
    int64_t end = (int64_t)cases + count * (table ? 4 : 8);
    if (count < table || end > code_length) {
        return false;
    }
    out->cases = code + cases;
    out->case_count = (uint32_t)count;
    out->length = (uint32_t)end - offset;
    for (uint32_t i = 0; i < out->case_count; i++) {
        if (!is_inside(bytecode_case(out, offset, i).target, code_length)) {
            return false;
        }
    }
    return is_inside(out->target, code_length);
}

static bool decode_wide(const uint8_t *bytes, uint32_t available, Bytecode *out) {
    out->wide = true;
    out->opcode = out->written = bytes[1];
    out->index = read_big_endian_16(bytes + 2);
    if (out->opcode == OP_IINC && available >= 6) {
        out->length = 6;
        out->value = (int16_t)read_big_endian_16(bytes + 4);
        return true;
    }
    return out->opcode < OPCODE_COUNT && opcode_info[out->opcode].format == OPERANDS_SLOT;
}

/* The short forms of loads and stores come in runs of four, in the order of their general forms. */
static void generalise(Bytecode *out) {
    Opcode opcode = out->opcode;
    if (opcode >= OP_ICONST_M1 && opcode <= OP_ICONST_5) {
        out->opcode = OP_SIPUSH;
        out->value = (int32_t)opcode - OP_ICONST_0;
    } else if (opcode >= OP_ILOAD_0 && opcode <= OP_ALOAD_3) {
        out->opcode = OP_ILOAD + (opcode - OP_ILOAD_0) / 4;
        out->index = (opcode - OP_ILOAD_0) % 4;
    } else if (opcode >= OP_ISTORE_0 && opcode <= OP_ASTORE_3) {
        out->opcode = OP_ISTORE + (opcode - OP_ISTORE_0) / 4;
        out->index = (opcode - OP_ISTORE_0) % 4;
    }
}

bool bytecode_decode(const uint8_t *code, uint32_t code_length, uint32_t offset, Bytecode *out) {
    if (offset >= code_length || code[offset] >= OPCODE_COUNT) {
        return false;
    }
    const uint8_t *bytes = code + offset;
    OperandFormat format = opcode_info[*bytes].format;
    *out = (Bytecode){
        .opcode = *bytes, .written = *bytes, .length = fixed_length[format], .target = -1};
    if (out->length > code_length - offset) {
        return false;
    }
    switch (format) {
    case OPERANDS_NONE:
        generalise(out);
        break;
    case OPERANDS_BYTE:
        out->opcode = OP_SIPUSH;
        out->value = (int32_t)(int8_t)bytes[1];
        break;
    case OPERANDS_SHORT:
        out->value = (int16_t)read_big_endian_16(bytes + 1);
        break;
    case OPERANDS_ARRAY_TYPE:
        out->value = bytes[1];
        break;
    case OPERANDS_INCREMENT:
        out->value = (int32_t)(int8_t)bytes[2];
        out->index = bytes[1];
        break;
    case OPERANDS_SLOT:
    case OPERANDS_POOL_BYTE:
        out->index = bytes[1];
        break;
    case OPERANDS_CALL_SITE:
    case OPERANDS_DIMENSIONS:
        out->value = bytes[3];
        out->index = read_big_endian_16(bytes + 1);
        break;
    case OPERANDS_POOL:
        out->opcode = out->opcode == OP_LDC_W ? OP_LDC : out->opcode;
        out->index = read_big_endian_16(bytes + 1);
        break;
    case OPERANDS_BRANCH:
        out->target = (int32_t)offset + (int16_t)read_big_endian_16(bytes + 1);
        return is_inside(out->target, code_length);
    case OPERANDS_FAR_BRANCH:
        out->opcode = out->opcode == OP_GOTO_W ? OP_GOTO : OP_JSR;
        out->target = (int32_t)offset + read_signed_32(bytes + 1);
        return is_inside(out->target, code_length);
    case OPERANDS_TABLE:
    case OPERANDS_LOOKUP:
        return decode_switch(code, code_length, offset, out);
    case OPERANDS_WIDE:
        return decode_wide(bytes, code_length - offset, out);
    }
    return true;
}

int32_t bytecode_start_of(const uint8_t *code, uint32_t code_length, uint32_t offset) {
    Bytecode instruction;
    for (uint32_t start = 0; bytecode_decode(code, code_length, start, &instruction);
         start += instruction.length) {
        if (offset < start + instruction.length) {
            return (int32_t)start;
        }
    }
    return -1;
}
