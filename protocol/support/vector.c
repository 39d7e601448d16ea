#include "protocol/support/vector.h"

#include <string.h>

void *vector_grow(Arena *arena, void *items, size_t *capacity, size_t item_size) {
    size_t old_size = *capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 4;
    if (!arena) {
        return reallocate(items, *capacity * item_size);
    }
    void *grown = arena_allocate(arena, *capacity * item_size);
    return old_size ? memcpy(grown, items, old_size) : grown;
}
