#include "protocol/dump/run.h"

/* A reader unpacks a whole record to find one frame, and a damaged record is lost whole. */
enum { RUN_SIZE = 64 * 1024 };

RunShape *run_shape(Run *run, const void *key, size_t size, size_t column_count, bool *is_new) {
    uint64_t hash = hash_bytes(key, size) | 1;
    RunShape *shape = table_get(&run->known, hash);
    *is_new = !shape;
    if (!shape) {
        shape = arena_allocate(&run->arena, sizeof *shape + column_count * sizeof(Column));
        shape->index = (uint32_t)run->known.count;
        table_put(&run->known, hash, shape);
    }
    return shape;
}

void run_begin_entry(Run *run) {
    if (!run->is_packed) {
        put_open(&run->entries, NULL, '[');
    }
}

void run_put(Run *run, Column *columns, const Type *types, const uint64_t *values, size_t count) {
    Buffer *entries = &run->entries;
    if (!run->is_packed) {
        for (size_t i = 0; i < count; i++) {
            put_value(entries, NULL, types ? types[i] : TYPE_REFERENCE, values[i]);
        }
        return;
    }
    char *next = buffer_extend(entries, count * PACKED_LONGEST);
    for (size_t i = 0; i < count; i++) {
        next = column_pack(&columns[i], values[i], next);
    }
    buffer_truncate(entries, (size_t)(next - entries->bytes));
}

Buffer *run_array(Run *run) {
    return run->is_packed ? &run->arrays : &run->entries;
}

void run_end_entry(Run *run) {
    run->count++;
    if (!run->is_packed) {
        put_close(&run->entries, ']');
    }
}

bool run_is_full(const Run *run) {
    return run->entries.length + run->arrays.length + run->shapes.length >= RUN_SIZE;
}

static void move_text(Buffer *line, const char *key, const char *brackets, Buffer *content) {
    put_open(line, key, brackets[0]);
    buffer_append(line, buffer_text(content), content->length);
    put_close(line, brackets[1]);
    buffer_truncate(content, 0);
}

static void forget_shapes(Run *run) {
    table_free(&run->known);
    arena_release(&run->arena);
}

void run_finish(Run *run, LineWriter *lines, const char *shapes_key, const char *entries_key) {
    Buffer *line = &lines->pending;
    put_number(line, "count", run->count);
    if (shapes_key) {
        move_text(line, shapes_key, "[]", &run->shapes);
    }
    if (run->arrays.length) {
        move_text(line, "arrays", "[]", &run->arrays);
    }
    if (run->is_packed) {
        move_text(line, "packed", "\"\"", &run->entries);
        put_dense_end(lines);
    } else {
        move_text(line, entries_key, "[]", &run->entries);
        put_end(lines);
    }
    run->count = 0;
    memset(run->leading, 0, sizeof run->leading);
    forget_shapes(run);
}

void run_free(Run *run) {
    buffer_free(&run->entries);
    buffer_free(&run->arrays);
    buffer_free(&run->shapes);
    forget_shapes(run);
}
