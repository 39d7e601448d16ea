#include "vm/heap/work_stack.h"

#include <sys/mman.h>

#include "vm/host/memory.h"

/* Enough for most collections, so that they make no system call for it. */
#define FIRST_SIZE (256 * KIB)
#define USE "the collector's work stack"

WorkStack work_stack;

static size_t mapped_size(const WorkStack *stack) {
    return (size_t)(stack->limit - stack->bottom + WORK_STACK_SLACK) * sizeof(WorkItem);
}

static void place(WorkStack *stack, WorkItem *memory, size_t size) {
    *stack = (WorkStack){memory, memory + size / sizeof *memory - WORK_STACK_SLACK};
}

static bool resize(WorkStack *stack, size_t size) {
    void *memory = mremap(stack->bottom, mapped_size(stack), size, MREMAP_MAYMOVE);
    if (memory == MAP_FAILED) {
        return false;
    }
    place(stack, memory, size);
    return true;
}

bool work_stack_open(WorkStack *stack) {
    void *memory = memory_map(FIRST_SIZE);
    if (memory) {
        place(stack, memory, FIRST_SIZE);
    }
    return memory;
}

void work_stack_close(WorkStack *stack) {
    memory_unmap(stack->bottom, mapped_size(stack));
}

void work_stack_initialize(void) {
    if (!work_stack_open(&work_stack)) {
        memory_exit_refused(FIRST_SIZE, USE);
    }
}

WorkItem *work_stack_grow(WorkStack *stack, WorkItem *top, size_t count) {
    size_t depth = (size_t)(top - stack->bottom);
    size_t least = align_up((depth + count + WORK_STACK_SLACK) * sizeof *top, FIRST_SIZE);
    if (!resize(stack, LARGER(least, 2 * mapped_size(stack))) && !resize(stack, least)) {
        memory_exit_refused(least, USE);
    }
    return stack->bottom + depth;
}

void work_stack_trim(void) {
    if (mapped_size(&work_stack) > FIRST_SIZE) {
        resize(&work_stack, FIRST_SIZE); /* if that fails, the stack only stays large */
    }
}
