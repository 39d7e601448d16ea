/* A record in the making that holds a run of entries: frames, objects or locks. An entry is a list
   of values, one of which may name a shape, the part that many entries have in common. The entries
   are either plain JSON, which is for people, or packed, which is for millions. */
#pragma once

#include "protocol/dump/line_writer.h"
#include "protocol/dump/packing.h"
#include "protocol/support/table.h"
#include "protocol/support/vector.h"

/* The caller may change `is_packed` while the run is empty. */
typedef struct Run {
    bool is_packed;
    uint32_t count; /* of entries */
    Buffer entries;
    Buffer arrays; /* the content of packed entries' arrays, which stays JSON */
    Buffer shapes;
    Column leading[3]; /* of the values that all entries start with */
    Table known;       /* RunShape, by the hash of its key */
    Arena arena;       /* lasts until the record ends */
} Run;

typedef struct RunShape {
    uint32_t index;
    Column columns[]; /* of the values that only this shape's entries have */
} RunShape;

/* The shape that these bytes identify. If it is new, the caller appends it to `shapes`. */
RunShape *run_shape(Run *run, const void *key, size_t size, size_t column_count, bool *is_new);

/* An entry is begun, given its values in one or more parts, and ended. */
void run_begin_entry(Run *run);
/* With NULL types the values are whole numbers or ids. */
void run_put(Run *run, Column *columns, const Type *types, const uint64_t *values, size_t count);
/* Where the caller appends the entry's last element, an array's content. */
Buffer *run_array(Run *run);
void run_end_entry(Run *run);

bool run_is_full(const Run *run);
/* Ends the record that the caller has begun, and empties the run. `shapes_key` may be NULL. */
void run_finish(Run *run, LineWriter *lines, const char *shapes_key, const char *entries_key);
void run_free(Run *run);
