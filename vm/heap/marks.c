#include "vm/heap/marks.h"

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
