/* A virtual thread at a monitor, from JDK 25 on: the library's half of threads/monitor.c.

   The VM unmounts the thread and sets its state. To let it try again, the VM chains it on a list,
   which a thread of the library's takes and hands to the scheduler. The library itself ends a wait
   that times out or is interrupted, and copes with a notification that overtakes the unmounting. */
#include "protocol/bytecode/opcodes.h"
#include "vm/continuations/context.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/heap/heap.h"
#include "vm/host/mutex.h"
#include "vm/library/continuation_fields.h"
#include "vm/threads/park.h"

static Mutex lock = MUTEX(UNBLOCKED_LIST);
static Handle unblocked; /* the list's head */
static Thread *unblocker;

bool virtual_thread_can_unmount(const Thread *thread, bool to_wait) {
    return virtual_threads_unmount_at_monitors() &&
           context_can_be_preempted(thread, to_wait ? STOP_WAITING : STOP_ENTERING);
}

static void unmount(Thread *thread, Stop stop, VirtualState state) {
    if (continuation_freeze(thread, stop)) {
        *virtual_object_state(thread->object) = state;
        continuation_exit(thread);
    }
}

void virtual_thread_unmount_to_enter(Thread *thread, Waiter *waiter) {
    FrameCursor top;
    frame_first(&top, thread);
    Stop stop = {.kind = top.body ? STOP_ENTERING : STOP_WAITING, .waiter = waiter};
    stop.is_at_entry = top.body && top.body->code[top.bci] != OP_MONITORENTER;
    unmount(thread, stop, VIRTUAL_BLOCKING);
}

void virtual_thread_begin_wait(Thread *thread, int64_t milliseconds) {
    virtual_object_set_notified(thread->object, false);
    virtual_object_set_timeout(thread->object, milliseconds);
}

void virtual_thread_unmount_to_wait(Thread *thread, Waiter *waiter, bool is_timed) {
    unmount(thread, (Stop){.kind = STOP_WAITING, .waiter = waiter},
            is_timed ? VIRTUAL_TIMED_WAITING : VIRTUAL_WAITING);
}

void virtual_thread_on_notified(Object *object) {
    virtual_object_set_notified(object, true);
    if (!virtual_object_change_state(object, VIRTUAL_WAIT, VIRTUAL_BLOCKED)) {
        virtual_object_change_state(object, VIRTUAL_TIMED_WAIT, VIRTUAL_BLOCKED);
    }
}

/* The lock is held. */
static Object *exchange_head(Object *head) {
    unblocked = unblocked ? unblocked : heap_new_global(NULL);
    Object *former = *unblocked;
    heap_set_root(unblocked, head);
    return former;
}

void virtual_thread_unblock(Object *object) {
    if (!virtual_object_claim_for_list(object)) {
        return;
    }
    mutex_lock(&lock);
    Object *next = exchange_head(object);
    virtual_object_set_next(object, next);
    Thread *sleeper = next ? NULL : unblocker;
    mutex_unlock(&lock);
    if (sleeper) {
        thread_wake(sleeper);
    }
}

Object *virtual_threads_take_unblocked(Thread *thread) {
    for (;;) {
        uint32_t wakeups = thread->wakeups;
        mutex_lock(&lock);
        unblocker = thread;
        Object *head = exchange_head(NULL);
        mutex_unlock(&lock);
        if (head) {
            return head;
        }
        thread_block(thread, wakeups, NO_DEADLINE);
    }
}
