/* The stack of work that a collection has still to do. It grows on demand, because its worst case
   is twice the size of the heap and its usual case a few KiB. Growing may move it. Only a
   safepoint's owner uses it. */
#pragma once

#include "protocol/support/base.h"

typedef struct WorkStack {
    char *bottom;
    char *limit; /* WORK_STACK_SLACK bytes short of the end */
} WorkStack;

extern WorkStack work_stack;

/* So much may always be pushed beyond the room that was asked for, which spares the collectors a
   test for each slice of an array and each card. */
enum { WORK_STACK_SLACK = 16 * 1024 };

void work_stack_initialize(void);
void *work_stack_grow(void *top, size_t size);
/* Gives back what the empty stack has grown by. */
void work_stack_trim(void);

static inline bool work_stack_has_room(const void *top, size_t size) {
    return LIKELY((uintptr_t)top + size <= (uintptr_t)work_stack.limit);
}

/* Makes room for `size` bytes above `top`, and returns where the top now is. */
static inline void *work_stack_ensure(void *top, size_t size) {
    return work_stack_has_room(top, size) ? top : work_stack_grow(top, size);
}
