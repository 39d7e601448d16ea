#include "protocol/support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ArenaChunk {
    ArenaChunk *previous;
    char bytes[];
};

/* Chunks grow with the arena, so a small one wastes little and a large one allocates rarely. */
enum { SMALLEST_CHUNK = 1024, LARGEST_CHUNK = 64 * 1024 };

static char *add_chunk(Arena *arena, size_t size) {
    arena->reserved += size;
    if (arena->source) {
        return arena->source(size);
    }
    ArenaChunk *chunk = allocate_zeroed(sizeof(ArenaChunk) + size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_allocate(Arena *arena, size_t size) {
    size = align_up(LARGER(size, 1), 8);
    if (size > (size_t)(arena->end - arena->next)) {
        size_t chunk_size = SMALLER(LARGER(arena->reserved / 2, SMALLEST_CHUNK), LARGEST_CHUNK);
        if (size > chunk_size / 2 || arena->source) {
            return add_chunk(arena, size);
        }
        arena->next = add_chunk(arena, chunk_size);
        arena->end = arena->next + chunk_size;
    }
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_adopt(Arena *arena, Arena *other) {
    while (other->chunks) {
        ArenaChunk *chunk = other->chunks;
        other->chunks = chunk->previous;
        chunk->previous = arena->chunks;
        arena->chunks = chunk;
    }
    arena->reserved += other->reserved;
    *other = (Arena){0};
}

void arena_release(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}
