#include "vm/heap/work_stack.h"

#include <sys/mman.h>

#include "vm/host/memory.h"

/* Enough for most collections, so that they make no system call for it. */
#define FIRST_SIZE (256 * KIB)
#define USE "the collector's work stack"

WorkStack work_stack;

static size_t mapped_size(void) {
    return (size_t)(work_stack.limit - work_stack.bottom) + WORK_STACK_SLACK;
}

static void place(char *memory, size_t size) {
    work_stack = (WorkStack){memory, memory + size - WORK_STACK_SLACK};
}

static bool resize(size_t size) {
    char *memory = mremap(work_stack.bottom, mapped_size(), size, MREMAP_MAYMOVE);
    if (memory == MAP_FAILED) {
        return false;
    }
    place(memory, size);
    return true;
}

void work_stack_initialize(void) {
    place(memory_require(memory_map(FIRST_SIZE), FIRST_SIZE, USE), FIRST_SIZE);
}

void *work_stack_grow(void *top, size_t size) {
    size_t depth = (size_t)((char *)top - work_stack.bottom);
    size_t least = align_up(depth + size + WORK_STACK_SLACK, FIRST_SIZE);
    if (!resize(LARGER(least, 2 * mapped_size())) && !resize(least)) {
        memory_exit_refused(least, USE);
    }
    return work_stack.bottom + depth;
}

void work_stack_trim(void) {
    if (mapped_size() > FIRST_SIZE) {
        resize(FIRST_SIZE); /* if that fails, the stack only stays large */
    }
}
