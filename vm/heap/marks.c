#include "vm/heap/marks.h"

#include <string.h>

#include "vm/host/memory.h"

/* The heap has one bitmap ready, so that a collection never has to ask the system for it. */
static bool ready_one_is_taken;

static size_t marks_size(void) {
    return (card_index(heap.end) + 1) * sizeof *heap.marks;
}

Marks marks_new(void) {
    if (ready_one_is_taken) {
        return memory_require(memory_map(marks_size()), marks_size(), "a heap query");
    }
    ready_one_is_taken = true;
    return heap.marks;
}

void marks_free(Marks marks) {
    if (marks == heap.marks) {
        heap_release_table(marks, sizeof *marks);
        ready_one_is_taken = false;
    } else {
        memory_unmap(marks, marks_size());
    }
}

Reference chunk_overhangs[CHUNK_COUNT];

/* Only the first and last words of the bitmap can be another object's too. */
void marks_set_long_object(Marks marks, Reference first, size_t words) {
    enum { WORD_TO_CHUNK = CHUNK_SHIFT - REFERENCE_SHIFT };
    size_t end = first + words;
    marks_add(&marks[first / MARKS_PER_WORD], ~(uint64_t)0 << first % MARKS_PER_WORD, true);
    for (size_t word = first / MARKS_PER_WORD + 1; word < end / MARKS_PER_WORD; word++) {
        marks[word] = ~(uint64_t)0;
    }
    if (end % MARKS_PER_WORD) {
        marks_add(&marks[end / MARKS_PER_WORD], ((uint64_t)1 << end % MARKS_PER_WORD) - 1, true);
    }
    for (size_t chunk = (first >> WORD_TO_CHUNK) + 1; chunk <= (end - 1) >> WORD_TO_CHUNK;
         chunk++) {
        chunk_overhangs[chunk] = (Reference)end;
    }
}

void marks_forget_overhangs(void) {
    for (const Region *region = heap.regions; region < heap.regions + SPACE_METASPACE; region++) {
        memset(&chunk_overhangs[(uintptr_t)region->base >> CHUNK_SHIFT], 0,
               ((region_used(region) >> CHUNK_SHIFT) + 1) * sizeof *chunk_overhangs);
    }
}
