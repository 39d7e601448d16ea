/* Tells whether two throws are the same error again. Signatures are made of names, so they match
   across class loaders. Nothing here collects. */
#pragma once

#include "protocol/support/table.h"
#include "vm/core/types.h"

typedef struct Signature {
    uint64_t hash;
    /* Of an overflow: how many of the innermost frames each method has. Otherwise empty. */
    Table methods;
} Signature;

/* Matches an overflow through the same methods, wherever in their cycle it happens. */
Signature signature_of_recursion(Thread *thread);
/* Matches a throw of the pending exception's class from the same innermost frames. */
Signature signature_of_place(Thread *thread);
/* For an exception whose frames have unwound. */
Signature signature_of_class(const Class *thrown);

static inline bool signature_is_recursion(const Signature *signature) {
    return signature->methods.count;
}

bool signatures_match(const Signature *one, const Signature *other);
void signature_free(Signature *signature);
