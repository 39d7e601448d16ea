/* Interned names and descriptors in modified UTF-8: equal text is the same Symbol. A symbol is
   counted, and freed with its last use, until somebody interns it for good. So a symbol that came
   from a class lives as long as the class. Any thread may call these at any time. */
#pragma once

#include "vm/core/types.h"

struct Symbol {
    uint32_t hash;
    uint32_t length;
    _Atomic uint32_t uses; /* 0 when it is permanent */
    char text[];           /* NUL-terminated */
};

/* For good. Names that a program can make up without end are borrowed instead. */
Symbol *symbol_intern(const char *text, size_t length);
Symbol *symbol_of(const char *text);

/* Each use that these two add is ended by symbol_release. That and symbol_keep accept NULL. */
Symbol *symbol_borrow(const char *text, size_t length);
Symbol *symbol_keep(const Symbol *symbol);
void symbol_release(const Symbol *symbol);

/* Releases a local when its scope ends. */
#define AUTO_SYMBOL __attribute__((cleanup(symbol_release_pointee)))

static inline void symbol_release_pointee(Symbol *const *symbol) {
    symbol_release(*symbol);
}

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
