/* The interpreter's own instruction set. Decoding maps each bytecode to one handler; resolving
   replaces RESOLVE with a specific one; fusing lets a handler run on into the next without a
   dispatch. Slots are untyped, so one handler serves all types of a width. */
#pragma once

#include <stdbool.h>

// clang-format off
/* Handlers that do just what the bytecode of the same name does. Those that jump by a distance are
   adjacent, from IFEQ to GOTO and then JSR. */
#define DIRECT_HANDLERS(X) \
    X(NOP) X(IALOAD) X(LALOAD) X(AALOAD) X(BALOAD) X(CALOAD) X(SALOAD) \
    X(IASTORE) X(LASTORE) X(AASTORE) X(BASTORE) X(SASTORE) \
    X(POP) X(POP2) X(DUP) X(DUP_X1) X(DUP_X2) X(DUP2) X(DUP2_X1) X(DUP2_X2) X(SWAP) \
    X(IADD) X(LADD) X(FADD) X(DADD) X(ISUB) X(LSUB) X(FSUB) X(DSUB) X(IMUL) X(LMUL) X(FMUL) X(DMUL) \
    X(IDIV) X(LDIV) X(FDIV) X(DDIV) X(IREM) X(LREM) X(FREM) X(DREM) X(INEG) X(LNEG) X(FNEG) X(DNEG) \
    X(ISHL) X(LSHL) X(ISHR) X(LSHR) X(IUSHR) X(LUSHR) X(IAND) X(LAND) X(IOR) X(LOR) X(IXOR) X(LXOR) \
    X(IINC) X(I2L) X(I2F) X(I2D) X(L2I) X(L2F) X(L2D) X(F2I) X(F2L) X(F2D) X(D2I) X(D2L) X(D2F) \
    X(I2B) X(I2C) X(I2S) X(LCMP) X(FCMPL) X(FCMPG) X(DCMPL) X(DCMPG) \
    X(IFEQ) X(IFNE) X(IFLT) X(IFGE) X(IFGT) X(IFLE) X(IFNULL) X(IFNONNULL) X(IF_ACMPEQ) X(IF_ACMPNE) \
    X(IF_ICMPEQ) X(IF_ICMPNE) X(IF_ICMPLT) X(IF_ICMPGE) X(IF_ICMPGT) X(IF_ICMPLE) \
    X(GOTO) X(JSR) X(RET) X(TABLESWITCH) X(LOOKUPSWITCH) X(RETURN) \
    X(NEWARRAY) X(ARRAYLENGTH) X(ATHROW) X(MONITORENTER) X(MONITOREXIT)

#define OWN_HANDLERS(X) \
    X(RESOLVE) X(PROBE) X(LOCK) X(ENTER) X(ENTER_TICKING) X(ENTER_ATOMIC) \
    X(CONSTANT) X(CONSTANT2) X(OBJECT_CONSTANT) X(LOAD) X(LOAD2) X(STORE) X(STORE2) \
    X(RETURN1) X(RETURN2) X(RETURN_NARROWED) X(RETURN_CONSTRUCTED) X(RETURN_NUMBERED) \
    X(GET_BYTE) X(GET_CHAR) X(GET_SHORT) X(GET_INT) X(GET_LONG) X(GET_REFERENCE) X(GET_STATIC) \
    X(PUT_BOOLEAN) X(PUT_BYTE) X(PUT_SHORT) X(PUT_INT) X(PUT_LONG) X(PUT_REFERENCE) X(PUT_VOLATILE) X(PUT_STATIC) \
    X(CALL_STATIC) X(CALL_DIRECT) X(CALL_VIRTUAL) X(CALL_INTERFACE) X(CALL_LINKED) X(CALL_OBJECT_CONSTRUCTOR) \
    X(CALL_CHECKED) X(NEW) X(ANEWARRAY) X(MULTIANEWARRAY) X(CHECKCAST) X(INSTANCEOF)

#define FUSED_COMPARISONS(X, first, prefix) \
    X(first, prefix##IF_ICMPEQ) X(first, prefix##IF_ICMPNE) X(first, prefix##IF_ICMPLT) \
    X(first, prefix##IF_ICMPGE) X(first, prefix##IF_ICMPGT) X(first, prefix##IF_ICMPLE)

/* X(first, second) makes the handler first_second. The first cannot fail or branch; the second may
   itself be fused. Each instruction keeps its own handler, so a branch can still land on it. */
#define FUSIONS(X) \
    X(LOAD, LOAD) X(LOAD, CONSTANT) X(LOAD, GET_INT) X(LOAD, GET_REFERENCE) X(LOAD, GET_LONG) X(LOAD, GET_BYTE) \
    X(LOAD, LOAD_GET_INT) X(LOAD, LOAD_GET_REFERENCE) X(LOAD, LOAD_LOAD) X(LOAD, PUT_INT) X(LOAD, PUT_REFERENCE) \
    X(LOAD, LOAD_PUT_INT) X(LOAD, LOAD_PUT_REFERENCE) X(LOAD, ARRAYLENGTH) X(LOAD, IADD) X(LOAD, ISUB) \
    X(LOAD, IALOAD) X(LOAD, AALOAD) X(LOAD, BALOAD) X(LOAD, LALOAD) \
    X(LOAD, LOAD_IALOAD) X(LOAD, LOAD_AALOAD) X(LOAD, LOAD_BALOAD) X(LOAD, LOAD_LALOAD) \
    X(LOAD, IFEQ) X(LOAD, IFNE) X(LOAD, IFLT) X(LOAD, IFGE) X(LOAD, IFLE) X(LOAD, IFNULL) X(LOAD, IFNONNULL) \
    X(LOAD, CALL_STATIC) X(LOAD, CALL_DIRECT) X(LOAD, CALL_VIRTUAL) X(LOAD, CALL_INTERFACE) X(LOAD, RETURN1) \
    X(CONSTANT, IADD) X(CONSTANT, ISUB) X(CONSTANT, IMUL) X(CONSTANT, IAND) X(CONSTANT, ISHL) X(CONSTANT, ISHR) \
    X(CONSTANT, IUSHR) X(CONSTANT, STORE) X(LOAD, CONSTANT_IADD) X(LOAD, CONSTANT_ISUB) X(LOAD, CONSTANT_IAND) \
    X(STORE, LOAD) X(STORE, LOAD_LOAD) X(IINC, GOTO) X(LOAD2, LOAD2) X(LOAD2, LOAD) X(STORE2, LOAD2) \
    FUSED_COMPARISONS(X, LOAD, ) FUSED_COMPARISONS(X, CONSTANT, ) \
    FUSED_COMPARISONS(X, LOAD, LOAD_) FUSED_COMPARISONS(X, LOAD, CONSTANT_)

/* The most instructions that one of the fused handlers above runs. */
enum { LONGEST_FUSION = 3 };

typedef enum __attribute__((packed)) Handler {
#define SINGLE(name) HANDLER_##name,
#define FUSED(first, second) HANDLER_##first##_##second,
    OWN_HANDLERS(SINGLE) DIRECT_HANDLERS(SINGLE) FUSIONS(FUSED)
#undef SINGLE
#undef FUSED
    HANDLER_COUNT
} Handler;
// clang-format on

static inline bool handler_enters(Handler handler) {
    return handler >= HANDLER_ENTER && handler <= HANDLER_ENTER_ATOMIC;
}

_Static_assert(sizeof(Handler) == 1, "handlers fit in a byte");
_Static_assert(HANDLER_RESOLVE == 0, "a table without an entry means RESOLVE");
