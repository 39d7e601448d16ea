/* The operand stack of the state in hand. */
#pragma once

#include "vm/link/verify/verifier.h"

_Noreturn void refuse_overflow(Verifier *verifier);
_Noreturn void refuse_underflow(Verifier *verifier);
/* `old_message` is for a reference of the wrong class. */
_Noreturn void refuse_popped(Verifier *verifier, Cell wanted, const char *old_message);

static inline void require_room(Verifier *verifier, unsigned cells) {
    if (UNLIKELY(verifier->state->depth + cells > verifier->body->max_stack)) {
        refuse_overflow(verifier);
    }
}

static inline void push(Verifier *verifier, Cell type) {
    bool wide = kind_is_wide(cell_kind(type));
    require_room(verifier, 1 + wide);
    verifier->operands[verifier->state->depth++] = type;
    if (wide) {
        verifier->operands[verifier->state->depth++] = type_upper(type);
    }
}

static inline Cell pop_cell(Verifier *verifier) {
    if (UNLIKELY(!verifier->state->depth)) {
        refuse_underflow(verifier);
    }
    return verifier->operands[--verifier->state->depth];
}

static inline Cell pop_as(Verifier *verifier, Cell wanted, const char *old_message) {
    /* A long or double is always followed by its upper half, so the lower one decides. */
    if (kind_is_wide(cell_kind(wanted)) && (verifier->state->depth > 1 || !verifier->inferring)) {
        pop_cell(verifier);
    }
    Cell given = pop_cell(verifier);
    if (UNLIKELY(!type_accepts(verifier, wanted, given))) {
        refuse_popped(verifier, wanted, old_message);
    }
    return given;
}

static inline Cell pop(Verifier *verifier, Cell wanted) {
    return pop_as(verifier, wanted, NULL);
}

/* Initialised or not. */
static inline Cell pop_object(Verifier *verifier) {
    Cell given = pop_cell(verifier);
    if (UNLIKELY(!kind_is_object(cell_kind(given)))) {
        refuse_operand(verifier, "reference type", "Bad type on operand stack",
                       "Expecting to find object/array on stack");
    }
    return given;
}
