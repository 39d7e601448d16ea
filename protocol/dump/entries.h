/* Reads the entries of a record that holds a run of them, whether they are plain or packed. */
#pragma once

#include "protocol/dump/loading.h"
#include "protocol/dump/packing.h"

typedef struct Entries {
    Loading *loading;
    const char *packed; /* the next number; NULL if the entries are plain */
    int64_t numbers_left;
    const cJSON *arrays; /* the next of a packed record's */
    const cJSON *next_entry;
    const cJSON *next_item;
    Column leading[3];
} Entries;

/* `key` is that of the plain form. */
Entries entries_open(Loading *loading, const cJSON *record, const char *key);
/* False at the end, or after a problem. It is one to leave a part of an entry unread. */
bool entries_next(Entries *entries);

uint64_t entry_value(Entries *entries, Column *column, Type type);
/* A whole number in that range. */
int64_t entry_number(Entries *entries, Column *column, int64_t least, int64_t most);
/* An array's content. */
const cJSON *entry_array(Entries *entries);
/* A packed entry can be far smaller than the memory that it takes, so that counts towards the
   file's expansion. False once there is a problem. */
bool entry_reserve(Entries *entries, size_t bytes);
