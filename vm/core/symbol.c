/* Permanent symbols lie in an open-addressed table that readers probe without a lock. Writers take
   one, and only ever fill an empty place or publish a larger table, so a reader's miss is merely
   checked again. Counted symbols lie in a second table, which is read only under that lock. */
#include "vm/core/symbol.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/support/table.h"
#include "vm/host/memory.h"
#include "vm/host/mutex.h"

/* A symbol's address under the top of its hash, so that a probe seldom visits another symbol. */
typedef uint64_t Entry;

typedef struct SymbolTable {
    size_t mask;
    _Atomic Entry *entries;
} SymbolTable;

/* The library's start-up interns about half as many. */
enum { FIRST_CAPACITY = 1 << 15, ADDRESS_BITS = 48, TAG_SHIFT = 32 - (64 - ADDRESS_BITS) };

static _Atomic Entry no_entry;
static SymbolTable empty_table = {0, &no_entry};
static SymbolTable *_Atomic current_table = &empty_table;

static Mutex lock = MUTEX(SYMBOLS);
static Arena storage = {.source = memory_take_permanent};
static size_t room; /* for more symbols in the current table */

/* Stands before a counted symbol. */
typedef struct Link {
    struct Link *next;
} Link;

static Table counted; /* hash + 1 -> Link */

static Symbol *symbol_in(Entry entry) {
    return (Symbol *)(uintptr_t)(entry & ((1ULL << ADDRESS_BITS) - 1));
}

/* The symbol with this text, or NULL and the empty place where it belongs. */
static inline Symbol *probe(const SymbolTable *table, uint32_t hash, const char *text,
                            size_t length, _Atomic Entry **place) {
    for (size_t index = hash;; index++) {
        *place = &table->entries[index & table->mask];
        Entry entry = atomic_load_explicit(*place, memory_order_acquire);
        Symbol *symbol = symbol_in(entry);
        if (!entry || (entry >> ADDRESS_BITS == hash >> TAG_SHIFT && symbol->length == length &&
                       memcmp(symbol->text, text, length) == 0)) {
            return symbol;
        }
    }
}

/* The old table stays, for a reader may still be in it. */
static void grow(const SymbolTable *old) {
    size_t capacity = LARGER(4 * (old->mask + 1), FIRST_CAPACITY);
    SymbolTable *table = ARENA_NEW(&storage, SymbolTable);
    table->mask = capacity - 1;
    table->entries = ARENA_ARRAY(&storage, _Atomic Entry, capacity);
    room = capacity / 4 * 3;
    for (size_t i = 0; i <= old->mask; i++) {
        const Symbol *symbol = symbol_in(old->entries[i]);
        if (symbol) {
            _Atomic Entry *place;
            probe(table, symbol->hash, symbol->text, symbol->length, &place);
            atomic_store_explicit(place, old->entries[i], memory_order_relaxed);
            room--;
        }
    }
    current_table = table;
}

/* ---- With the lock ---- */

static Symbol *fill(Symbol *symbol, uint32_t hash, const char *text, size_t length) {
    symbol->hash = hash;
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, text, length);
    return symbol;
}

static uint64_t key_of(uint32_t hash) {
    return (uint64_t)hash + 1;
}

static Symbol *find_counted(uint32_t hash, const char *text, size_t length) {
    for (Link *link = table_get(&counted, key_of(hash)); link; link = link->next) {
        Symbol *symbol = (Symbol *)(link + 1);
        if (symbol->length == length && memcmp(symbol->text, text, length) == 0) {
            return symbol;
        }
    }
    return NULL;
}

static Link *unlist_counted(const Symbol *symbol) {
    Link *link = (Link *)symbol - 1;
    Link head = {table_remove(&counted, key_of(symbol->hash))};
    Link *before = &head;
    while (before->next != link) {
        before = before->next;
    }
    before->next = link->next;
    if (head.next) {
        table_put(&counted, key_of(symbol->hash), head.next);
    }
    return link;
}

static Symbol *add_use(uint32_t hash, const char *text, size_t length) {
    Symbol *symbol = find_counted(hash, text, length);
    if (!symbol) {
        Link *link = allocate_zeroed(sizeof(Link) + sizeof(Symbol) + length + 1);
        link->next = table_get(&counted, key_of(hash));
        table_put(&counted, key_of(hash), link);
        symbol = fill((Symbol *)(link + 1), hash, text, length);
    }
    symbol->uses++;
    return symbol;
}

static Symbol *make_permanent(uint32_t hash, const char *text, size_t length) {
    Symbol *symbol = find_counted(hash, text, length);
    if (symbol) {
        unlist_counted(symbol);
        symbol->uses = 0;
    } else {
        symbol = fill(arena_allocate(&storage, sizeof(Symbol) + length + 1), hash, text, length);
    }
    if (!room) {
        grow(current_table);
    }
    _Atomic Entry *place;
    probe(current_table, hash, text, length, &place);
    Entry entry = (Entry)(hash >> TAG_SHIFT) << ADDRESS_BITS | (uintptr_t)symbol;
    atomic_store_explicit(place, entry, memory_order_release);
    room--;
    return symbol;
}

/* ---- Without it ---- */

static inline Symbol *look_up(const char *text, size_t length,
                              Symbol *(*otherwise)(uint32_t, const char *, size_t)) {
    uint32_t hash = (uint32_t)hash_bytes(text, length);
    _Atomic Entry *place;
    Symbol *symbol = probe(current_table, hash, text, length, &place);
    if (!symbol) {
        mutex_lock(&lock);
        symbol = probe(current_table, hash, text, length, &place);
        symbol = symbol ? symbol : otherwise(hash, text, length);
        mutex_unlock(&lock);
    }
    return symbol;
}

Symbol *symbol_intern(const char *text, size_t length) {
    return look_up(text, length, make_permanent);
}

Symbol *symbol_borrow(const char *text, size_t length) {
    return look_up(text, length, add_use);
}

Symbol *symbol_keep(const Symbol *symbol) {
    return symbol && symbol->uses ? symbol_borrow(symbol->text, symbol->length) : (Symbol *)symbol;
}

void symbol_release(const Symbol *symbol) {
    if (!symbol || !symbol->uses) {
        return;
    }
    mutex_lock(&lock);
    if (symbol->uses && !--((Symbol *)symbol)->uses) {
        free(unlist_counted(symbol));
    }
    mutex_unlock(&lock);
}

Symbol *symbol_of(const char *text) {
    return symbol_intern(text, strlen(text));
}
