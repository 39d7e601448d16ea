/* The stack of work that one thread of a collection has still to do. It grows on demand, because
   its worst case is several times the size of the heap and its usual case a few KiB. Growing may
   move it. The hot loops keep the top in a register, so it is passed beside the stack. */
#pragma once

#include "vm/heap/scan.h"

/* A field's address or a Reference, as the collector likes; or a run of fields. */
typedef uint64_t WorkItem;

typedef struct WorkStack {
    WorkItem *bottom;
    WorkItem *limit; /* WORK_STACK_SLACK items short of the end */
} WorkStack;

/* The stack of a safepoint's owner. */
extern WorkStack work_stack;

/* So many items may always be pushed beyond the room that was asked for, which spares the
   collectors a test for each slice of an array and each card. */
enum { WORK_STACK_SLACK = 2048 };

/* False if the system has no memory for it. */
bool work_stack_open(WorkStack *stack);
void work_stack_close(WorkStack *stack);
void work_stack_initialize(void);
WorkItem *work_stack_grow(WorkStack *stack, WorkItem *top, size_t count);
/* Gives back what the owner's empty stack has grown by. */
void work_stack_trim(void);

/* Makes room for `count` items above `top`, and returns where the top now is. */
ALWAYS_INLINE WorkItem *work_stack_ensure(WorkStack *stack, WorkItem *top, size_t count) {
    return LIKELY((uintptr_t)top + count * sizeof *top <= (uintptr_t)stack->limit)
               ? top
               : work_stack_grow(stack, top, count);
}

/* ---- Runs. A long array is taken a slice at a time, so that the stack stays in the cache and
   threads can share the array. An item for a run has its length above its address, which makes it
   larger than any other item. ---- */

enum { SLICE_LENGTH = 256, RUN_LENGTH_SHIFT = 33 };

static inline bool work_item_is_run(WorkItem item) {
    return item >= (WorkItem)(SLICE_LENGTH / 2) << RUN_LENGTH_SHIFT;
}

static inline ReferenceRun work_item_run(WorkItem item) {
    Reference *first =
        (Reference *)((item & (((WorkItem)1 << RUN_LENGTH_SHIFT) - 1)) * sizeof(Reference));
    return (ReferenceRun){first, first + (item >> RUN_LENGTH_SHIFT)};
}

/* Pushes the upper half again and again, and returns the slice that is left. */
ALWAYS_INLINE ReferenceRun work_stack_split(WorkItem **top, ReferenceRun run) {
    while (UNLIKELY(run.end - run.first > SLICE_LENGTH)) {
        WorkItem half = (WorkItem)(run.end - run.first) / 2;
        run.end -= half;
        *(*top)++ = half << RUN_LENGTH_SHIFT | (uintptr_t)run.end / sizeof(Reference);
    }
    return run;
}
