/* A growable array of any type. A zeroed vector is empty; growing may move its items. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "protocol/support/arena.h"

#define VECTOR(Type)     \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* With an arena the items live and die there; with NULL they need VECTOR_FREE. */
#define VECTOR_PUSH_IN(arena, vector, ...)                                                \
    do {                                                                                  \
        __typeof__(*(vector)->items) pushed_ = __VA_ARGS__;                               \
        if ((vector)->count == (vector)->capacity) {                                      \
            (vector)->items =                                                             \
                vector_grow(arena, (vector)->items, &(vector)->capacity, sizeof pushed_); \
        }                                                                                 \
        (vector)->items[(vector)->count++] = pushed_;                                     \
    } while (0)

#define VECTOR_PUSH(vector, ...) VECTOR_PUSH_IN(NULL, vector, __VA_ARGS__)
#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])
#define VECTOR_REMOVE(vector, index)                                                      \
    ((vector)->count--, memmove((vector)->items + (index), (vector)->items + (index) + 1, \
                                ((vector)->count - (index)) * sizeof *(vector)->items))
/* Does not keep the order. */
#define VECTOR_SWAP_REMOVE(vector, index) \
    ((vector)->items[index] = VECTOR_LAST(vector), (vector)->count--)
#define VECTOR_FREE(vector) \
    (free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

/* `item` points at each element in turn. The body must not grow the vector. */
#define VECTOR_EACH(item, vector)                              \
    for (__typeof__(*(vector)->items) *item = (vector)->items; \
         item && item < (vector)->items + (vector)->count; item++)

void *vector_grow(Arena *arena, void *items, size_t *capacity, size_t item_size);
