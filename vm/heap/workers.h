/* The threads that share a long phase of a collection. They are started for that phase and end
   with it, so an idle VM has none and a fork loses none.

   Each works from a stack of its own. One that runs dry says so, and the next that has plenty gives
   it every other item. */
#pragma once

#include "vm/heap/work_stack.h"
#include "vm/host/mutex.h"

/* How many threads would share a phase, the caller among them. */
unsigned workers_count(void);

/* Runs the task on each, and returns once all have ended. The caller's run is the first to start,
   and has the owner's stack; `top` is that stack's for it, and the bottom for the others. If the
   system refuses threads there are fewer, so a task must not count on any other. */
typedef void WorkerTask(WorkStack *stack, WorkItem *top, void *context);
void workers_run(WorkerTask *task, WorkItem *top, void *context);

/* For the collectors' rare steps that touch shared lists. */
extern Mutex workers_lock;

/* ---- Sharing ---- */

extern _Atomic unsigned hungry_workers;

WorkItem *workers_give(WorkStack *stack, WorkItem *top);
/* For a worker whose stack is empty: waits for more. NULL once all have run dry. */
WorkItem *workers_take(WorkStack *stack);

/* Cheap enough for every object. Returns where the top now is. */
ALWAYS_INLINE WorkItem *workers_offer(WorkStack *stack, WorkItem *top) {
    enum { WORTH_SHARING = 8 };
    bool is_wanted = atomic_load_explicit(&hungry_workers, memory_order_relaxed);
    return UNLIKELY(is_wanted) && top - stack->bottom >= WORTH_SHARING ? workers_give(stack, top)
                                                                       : top;
}
