/* An array of numbers with 64-bit indexes, all zero at first. Unlike a Table it keeps neighbours
   together, which matters for millions of consecutive ids or addresses. A zeroed one is empty. */
#pragma once

#include "protocol/support/arena.h"
#include "protocol/support/table.h"

typedef struct SparseArray {
    Table pages;
    Arena arena;
} SparseArray;

uint32_t sparse_get(const SparseArray *array, uint64_t index);
/* The cell never moves. */
uint32_t *sparse_cell(SparseArray *array, uint64_t index);
void sparse_free(SparseArray *array);
