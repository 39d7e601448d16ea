/* An open-addressed table that readers probe without a lock. Writers take one, and only ever fill
   an empty place or publish a larger table, so a reader's miss is merely checked again. */
#include "vm/classfile/symbol.h"

#include <pthread.h>
#include <string.h>

#include "protocol/support/table.h"

typedef struct SymbolTable {
    size_t mask;
    Symbol *_Atomic *places;
} SymbolTable;

/* The library's start-up interns about half as many. */
enum { FIRST_CAPACITY = 1 << 15 };

static Symbol *_Atomic first_places[FIRST_CAPACITY];
static SymbolTable first_table = {FIRST_CAPACITY - 1, first_places};
static SymbolTable *_Atomic current_table = &first_table;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena storage; /* also keeps outgrown tables, in which a reader may still be */
static size_t symbol_count;

/* The symbol with this text, or NULL and the empty place where it belongs. */
static Symbol *probe(const SymbolTable *table, uint32_t hash, const char *text, size_t length,
                     size_t *place) {
    for (*place = hash & table->mask;; *place = (*place + 1) & table->mask) {
        Symbol *symbol = atomic_load_explicit(&table->places[*place], memory_order_acquire);
        if (!symbol || (symbol->hash == hash && symbol->length == length &&
                        memcmp(symbol->text, text, length) == 0)) {
            return symbol;
        }
    }
}

static void grow(const SymbolTable *old) {
    SymbolTable *table = ARENA_NEW(&storage, SymbolTable);
    table->mask = old->mask * 4 + 3;
    table->places = ARENA_ARRAY(&storage, Symbol * _Atomic, table->mask + 1);
    for (size_t i = 0; i <= old->mask; i++) {
        Symbol *symbol = old->places[i];
        if (symbol) {
            size_t place;
            probe(table, symbol->hash, symbol->text, symbol->length, &place);
            atomic_store_explicit(&table->places[place], symbol, memory_order_relaxed);
        }
    }
    current_table = table;
}

static Symbol *insert(uint32_t hash, const char *text, size_t length) {
    pthread_mutex_lock(&lock);
    SymbolTable *table = current_table;
    size_t place;
    Symbol *symbol = probe(table, hash, text, length, &place);
    if (!symbol) {
        symbol = arena_allocate(&storage, sizeof(Symbol) + length + 1);
        symbol->hash = hash;
        symbol->length = (uint32_t)length;
        memcpy(symbol->text, text, length);
        atomic_store_explicit(&table->places[place], symbol, memory_order_release);
        if (++symbol_count > table->mask / 8 * 5) {
            grow(table);
        }
    }
    pthread_mutex_unlock(&lock);
    return symbol;
}

Symbol *symbol_intern(const char *text, size_t length) {
    uint32_t hash = (uint32_t)hash_bytes(text, length);
    size_t place;
    Symbol *symbol = probe(current_table, hash, text, length, &place);
    return symbol ? symbol : insert(hash, text, length);
}

Symbol *symbol_of(const char *text) {
    return symbol_intern(text, strlen(text));
}
