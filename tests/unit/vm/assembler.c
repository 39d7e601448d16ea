/* Every instruction form that the compiler emits, with every register and kind of address, must
   mean to Zydis what it meant to the assembler. */
#include "tests/unit/unit.h"

#if defined(__x86_64__)

#include <Zydis/Zydis.h>
#include <string.h>

#include "vm/jit/x64/assembler.h"

static Arena arena;
static Assembler assembler = {.arena = &arena};
static ZydisDisassembledInstruction decoded;

/* Decodes what has been assembled, which must be one instruction, and starts afresh. */
static void decode(const char *mnemonic) {
    assert_true(ZYAN_SUCCESS(ZydisDisassembleIntel(
        ZYDIS_MACHINE_MODE_LONG_64, 0, assembler.bytes.items, assembler.bytes.count, &decoded)));
    assert_int_equal(decoded.info.length, assembler.bytes.count);
    assert_memory_equal(ZydisMnemonicGetString(decoded.info.mnemonic), mnemonic, strlen(mnemonic));
    assembler.bytes.count = 0;
}

/* The number of the whole register that this one is part of. */
static unsigned number_of(ZydisRegister reg) {
    return reg == ZYDIS_REGISTER_NONE
               ? NO_REGISTER
               : (unsigned)ZydisRegisterGetId(
                     ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg));
}

static bool matches(const ZydisDecodedOperand *found, Operand operand) {
    if (!operand.is_memory) {
        return found->type == ZYDIS_OPERAND_TYPE_REGISTER &&
               number_of(found->reg.value) == operand.base;
    }
    return found->type == ZYDIS_OPERAND_TYPE_MEMORY && number_of(found->mem.base) == operand.base &&
           number_of(found->mem.index) == operand.index &&
           found->mem.disp.value == operand.offset &&
           (operand.index == NO_REGISTER || found->mem.scale == 1 << operand.scale);
}

static void expect_operand(Operand operand) {
    bool found = false;
    for (unsigned i = 0; i < decoded.info.operand_count_visible; i++) {
        found |= matches(&decoded.operands[i], operand);
    }
    if (!found) {
        fail_msg("an operand is wrong in %s", decoded.text);
    }
}

static void check_form(unsigned opcode, const char *mnemonic, unsigned reg, Operand operand) {
    x86(&assembler, opcode, reg, operand);
    decode(mnemonic);
    expect_operand(in(reg));
    expect_operand(operand);
    assert_int_equal(!!(decoded.info.attributes & ZYDIS_ATTRIB_HAS_LOCK), !!(opcode & LOCKED));
}

static void check_opcode(unsigned opcode, const char *mnemonic) {
    static const int32_t offsets[] = {0, 8, -128, 127, 128, -129, INT32_MAX};
    bool needs_memory = opcode & LOCKED || !strcmp(mnemonic, "lea");
    for (unsigned reg = 0; reg < 16; reg++) {
        check_form(opcode, mnemonic, reg, at(NO_REGISTER, 0x1234));
        for (unsigned base = 0; base < 16; base++) {
            unsigned index = (reg + 3 * base) % 16;
            int32_t offset = offsets[(reg + base) % COUNT_OF(offsets)];
            check_form(opcode, mnemonic, reg, at(base, offset));
            check_form(opcode, mnemonic, reg,
                       at_index(base, index == RSP ? R12 : index, base % 4, offset));
            if (!needs_memory) {
                check_form(opcode, mnemonic, reg, in(base));
            }
        }
    }
}

static void test_every_opcode(UNUSED void **state) {
    static const struct {
        unsigned opcode;
        const char *mnemonic;
    } opcodes[] = {
#define X(name, mnemonic, encoding) {X86_##name, mnemonic},
        MACHINE_OPCODES(X)
#undef X
    };
    bool is_scalar = false;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        is_scalar |= opcodes[i].opcode == X86_CVT_FROM_INTEGER;
        check_opcode(opcodes[i].opcode | (is_scalar ? PREFIX_F3 : 0), opcodes[i].mnemonic);
        if (is_scalar) {
            check_opcode(opcodes[i].opcode | PREFIX_F2, opcodes[i].mnemonic);
        } else if (!(opcodes[i].opcode & VEX)) {
            check_opcode(opcodes[i].opcode | WIDE, opcodes[i].mnemonic);
        }
    }
}

static void expect_text(const char *text) {
    decode("");
    assert_string_equal(decoded.text, text);
}

static void test_special_forms(UNUSED void **state) {
    x86_three(&assembler, PREFIX_F2 | X86_SUB_SCALAR, XMM0 + 9, XMM15, in(XMM0 + 2));
    expect_text("vsubsd xmm9, xmm15, xmm2");
    x86_three(&assembler, WIDE | X86_SARX, RBP, R13, at(RSP, 16));
    expect_text("sarx rbp, [rsp+0x10], r13");
    x86_immediate(&assembler, WIDE | X86_SUB, in(R9), 128);
    expect_text("sub r9, 0x80");
    x86_immediate(&assembler, X86_XOR, in(RCX), 127);
    expect_text("xor ecx, 0x7F");
    x86_store_immediate(&assembler, 2, at(R12, 0), 0x1234);
    expect_text("mov word ptr [r12], 0x1234");
    x86_shift(&assembler, WIDE, SHIFT_SHR, R11, 9);
    expect_text("shr r11, 0x09");
    x86_short(&assembler, WIDE | X86_BSWAP, R10);
    expect_text("bswap r10");
    x86_move(&assembler, in(RSI), in(XMM0 + 12));
    expect_text("vmovq rsi, xmm12");
    x86(&assembler, X86_SET + ON_LESS, 0, in(RDI));
    expect_text("setl dil");
}

static void test_immediates(UNUSED void **state) {
    static const int64_t values[] = {
        0, 1, -1, INT32_MAX, INT32_MIN, UINT32_MAX, (int64_t)1 << 32, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        x86_load_immediate(&assembler, R14, values[i]);
        decode("mov");
        uint64_t loaded = decoded.operands[1].imm.value.u;
        assert_int_equal(decoded.operands[0].size == 32 ? (uint32_t)loaded : loaded, values[i]);
    }
}

static void test_padding(UNUSED void **state) {
    for (unsigned size = 1; size <= 8; size++) {
        x86_bytes(&assembler, 0, 8);
        x86_bytes(&assembler, 0, 8 - size);
        size_t start = assembler.bytes.count;
        x86_align(&assembler, 16);
        assembler.bytes.count -= start;
        memmove(assembler.bytes.items, assembler.bytes.items + start, assembler.bytes.count);
        assert_int_equal(assembler.bytes.count, size);
        decode("nop");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_opcode),
        cmocka_unit_test(test_special_forms),
        cmocka_unit_test(test_immediates),
        cmocka_unit_test(test_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) {
    const int skipped = 77;
    return skipped;
}

#endif
