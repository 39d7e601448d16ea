/* Allocation by lifetime: everything taken from an arena is zeroed, and is released with it.
   A zeroed Arena is empty. An arena belongs to one thread at a time. */
#pragma once

#include "protocol/support/base.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *next;
    char *end;
    ArenaChunk *chunks;
    size_t reserved; /* bytes taken from the system */
    /* When set, the arena takes its zeroed memory from here, and never gives it back. */
    void *(*source)(size_t size);
} Arena;

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) \
    ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))

/* Releases a local arena when its scope ends. */
#define AUTO_RELEASE __attribute__((cleanup(arena_release)))

/* Aligned to 8 bytes. */
void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size);
/* Adds the terminating NUL. */
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* All that `other` holds then lives as long as `arena`, and `other` is empty. */
void arena_adopt(Arena *arena, Arena *other);
/* Leaves the arena empty and usable. */
void arena_release(Arena *arena);
