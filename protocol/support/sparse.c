#include "protocol/support/sparse.h"

/* Small enough that scattered indexes waste little. */
enum { PAGE_LENGTH = 32 };

uint32_t sparse_get(const SparseArray *array, uint64_t index) {
    const uint32_t *page = table_get(&array->pages, index / PAGE_LENGTH + 1);
    return page ? page[index % PAGE_LENGTH] : 0;
}

uint32_t *sparse_cell(SparseArray *array, uint64_t index) {
    uint32_t *page = table_get(&array->pages, index / PAGE_LENGTH + 1);
    if (!page) {
        page = ARENA_ARRAY(&array->arena, uint32_t, PAGE_LENGTH);
        table_put(&array->pages, index / PAGE_LENGTH + 1, page);
    }
    return page + index % PAGE_LENGTH;
}

void sparse_free(SparseArray *array) {
    table_free(&array->pages);
    arena_release(&array->arena);
}
