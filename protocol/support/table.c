#include "protocol/support/table.h"

#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t bits) {
    __uint128_t product = (__uint128_t)bits * 0x9e3779b97f4a7c15;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

uint64_t hash_bytes_seeded(const void *bytes, size_t length, uint64_t seed) {
    const uint8_t *next = bytes;
    uint64_t hash = length ^ seed;
    uint64_t word = 0;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash ^ word);
    }
    for (word = 1; length; length--) {
        word = word << 8 | *next++;
    }
    return mix(hash ^ word);
}

/* The key's entry, or the free one where it belongs. Probing is linear. */
static TableEntry *locate(const Table *table, uint64_t key) {
    size_t mask = table->capacity - 1;
    size_t index = mix(key) & mask;
    while (table->entries[index].key && table->entries[index].key != key) {
        index = (index + 1) & mask;
    }
    return &table->entries[index];
}

static void grow(Table *table) {
    Table grown = {.count = table->count, .capacity = LARGER(table->capacity * 2, 8)};
    grown.entries = allocate_zeroed(grown.capacity * sizeof(TableEntry));
    TABLE_EACH (entry, table) {
        *locate(&grown, entry->key) = *entry;
    }
    free(table->entries);
    *table = grown;
}

void *table_get(const Table *table, uint64_t key) {
    return table->count ? locate(table, key)->value : NULL;
}

void table_put(Table *table, uint64_t key, void *value) {
    INVARIANT(key);
    if (table->count * 2 >= table->capacity) {
        grow(table);
    }
    TableEntry *entry = locate(table, key);
    table->count += !entry->key;
    *entry = (TableEntry){key, value};
}

void *table_remove(Table *table, uint64_t key) {
    TableEntry *entry = table->count ? locate(table, key) : NULL;
    if (!entry || !entry->key) {
        return NULL;
    }
    void *value = entry->value;
    *entry = (TableEntry){0};
    table->count--;
    /* Entries behind the hole may have probed past it, so they are placed again. */
    size_t mask = table->capacity - 1;
    for (size_t index = (size_t)(entry - table->entries + 1) & mask; table->entries[index].key;
         index = (index + 1) & mask) {
        TableEntry moved = table->entries[index];
        table->entries[index] = (TableEntry){0};
        *locate(table, moved.key) = moved;
    }
    return value;
}

TableEntry *table_next(const Table *table, const TableEntry *after) {
    for (size_t index = after ? (size_t)(after - table->entries) + 1 : 0; index < table->capacity;
         index++) {
        if (table->entries[index].key) {
            return &table->entries[index];
        }
    }
    return NULL;
}

void table_free(Table *table) {
    free(table->entries);
    *table = (Table){0};
}
