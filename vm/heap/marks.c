#include "vm/heap/marks.h"

#include "vm/heap/memory.h"

static size_t marks_size(void) {
    return ((uintptr_t)heap.end >> REFERENCE_SHIFT) / 8 + sizeof(uint64_t);
}

Marks marks_new(void) {
    return memory_reserve(marks_size());
}

void marks_free(Marks marks) {
    memory_unreserve(marks, marks_size());
}
