#include "vm/link/verify/stack.h"

void refuse_overflow(Verifier *verifier) {
    REFUSE(verifier, "Operand stack overflow", "Stack size too large", "Exceeded max stack size.",
           true);
}

void refuse_underflow(Verifier *verifier) {
    REFUSE(verifier, "Operand stack underflow", "Unable to pop operand off an empty stack",
           "Attempt to pop empty stack.", true);
}

void refuse_popped(Verifier *verifier, Cell wanted, const char *old_message) {
    Cell given = verifier->operands[verifier->state->depth];
    if (cell_kind(wanted) != KIND_REFERENCE) {
        old_message = TEXT(verifier, "Expecting to find %s on stack", type_text(verifier, wanted));
    } else if (cell_kind(given) != KIND_REFERENCE) {
        old_message = "Expecting to find object/array on stack";
    }
    refuse_operand(verifier, type_text(verifier, wanted), "Bad type on operand stack", old_message);
}
