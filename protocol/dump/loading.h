/* Taking a record apart. Nothing in a file is trusted: whatever is missing or out of range sets
   `problem` and gives a harmless value, and a loader keeps nothing once that has happened. */
#pragma once

#include "protocol/dump/model.h"
#include "protocol/json/json.h"

typedef struct Loading {
    Dump *dump;
    Arena *arena;
    uint64_t version; /* of the format */
    const char *problem;
    Buffer bytes;
    int64_t *allowance; /* see LineVisitor */
} Loading;

#define X(name) void load_##name(Loading *loading, const cJSON *record);
DUMP_RECORDS(X)
#undef X

/* Notes a problem unless the condition holds, and returns whether there has been none. */
bool expect(Loading *loading, bool condition);

const cJSON *member(const cJSON *object, const char *key);
/* The first element of an array, or NULL. */
const cJSON *first_of(Loading *loading, const cJSON *array);
/* Gives the element at the cursor, which may be NULL, and advances. */
static inline const cJSON *take(const cJSON **cursor) {
    const cJSON *item = *cursor;
    *cursor = item ? item->next : NULL;
    return item;
}

#define EACH_ITEM(item, loading, array)                                             \
    for (const cJSON *item = first_of(loading, array); item && !(loading)->problem; \
         item = item->next)

int64_t as_number(Loading *loading, const cJSON *item, int64_t least, int64_t most);
/* Any whole number that a double holds exactly, and that is not negative. */
uint64_t as_count(Loading *loading, const cJSON *item);
int32_t as_int(Loading *loading, const cJSON *item);
uint16_t as_short(Loading *loading, const cJSON *item);
uint64_t as_value(Loading *loading, const cJSON *item, Type type);
TargetIds as_ids(Loading *loading, const cJSON *array);
/* In modified UTF-8, in the arena. */
const char *as_text(Loading *loading, const cJSON *item);
/* NULL if the item is missing or null. */
const char *as_optional_text(Loading *loading, const cJSON *item);
/* In standard UTF-8. */
JdwpBytes as_name(Loading *loading, const cJSON *item);
JdwpBytes as_base64(Loading *loading, const cJSON *item);
/* The entry that an earlier record put in the table, or NULL and a problem. */
void *as_known(Loading *loading, const cJSON *item, const Table *table);
/* An id that is neither 0 nor in the table. */
JdwpId as_new_id(Loading *loading, const cJSON *item, const Table *table);
