/* A hash table from a non-zero 64-bit key (an id, an address) to a non-null pointer.
   A zeroed Table is empty. The caller does the locking. */
#pragma once

#include "protocol/support/base.h"

typedef struct TableEntry {
    uint64_t key;
    void *value;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    size_t count;
    size_t capacity; /* zero or a power of two */
} Table;

/* The body must not add or remove entries. */
#define TABLE_EACH(entry, table) \
    for (TableEntry *entry = table_next(table, NULL); entry; entry = table_next(table, entry))

/* NULL when the key is absent. */
void *table_get(const Table *table, uint64_t key);
void table_put(Table *table, uint64_t key, void *value);
/* Returns the value that was there, or NULL. */
void *table_remove(Table *table, uint64_t key);
TableEntry *table_next(const Table *table, const TableEntry *after);
void table_free(Table *table);

/* With a secret seed, those who choose the bytes cannot make them collide. */
uint64_t hash_bytes_seeded(const void *bytes, size_t length, uint64_t seed);

static inline uint64_t hash_bytes(const void *bytes, size_t length) {
    return hash_bytes_seeded(bytes, length, 0);
}
