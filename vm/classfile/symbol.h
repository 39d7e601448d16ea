/* Interned names and descriptors in modified UTF-8: equal text is the same Symbol, for ever.
   Any thread may intern at any time. */
#pragma once

#include "vm/runtime/types.h"

struct Symbol {
    uint32_t hash;
    uint32_t length;
    char text[]; /* NUL-terminated */
};

Symbol *symbol_intern(const char *text, size_t length);
Symbol *symbol_of(const char *text);

/* The symbol of a string literal, interned once for each place that asks. */
#define SYMBOL(literal)                                                         \
    ({                                                                          \
        static Symbol *_Atomic cached_;                                         \
        Symbol *symbol_ = atomic_load_explicit(&cached_, memory_order_acquire); \
        if (UNLIKELY(!symbol_)) {                                               \
            symbol_ = symbol_of("" literal);                                    \
            cached_ = symbol_;                                                  \
        }                                                                       \
        symbol_;                                                                \
    })
