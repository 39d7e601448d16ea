/* Java monitors. An object's lock word is one of

     0                                         unlocked
     | thread: 24 | re-entries: 7 | 0 |        thin: held, and never contended or waited on
     | index of a Monitor: 31     | 1 |        inflated

   A contender inflates a thin lock under its owner, so every change is a compare-and-swap.
   Idle monitors deflate at collections. */
#pragma once

#include "vm/core/object.h"
#include "vm/threads/thread.h"

enum { LOCK_INFLATED = 1, LOCK_REENTRY = 2, LOCK_REENTRY_MASK = 0xfe, LOCK_THREAD_SHIFT = 8 };

static inline bool monitor_try_enter(Thread *thread, Object *object) {
    uint32_t unlocked = 0;
    return atomic_compare_exchange_strong(&object->lock, &unlocked, thread->lock_word);
}

/* Takes a free or already owned lock of any form. False when it would block; does not collect. */
bool monitor_enter_without_blocking(Thread *thread, Object *object);
/* May block, and so collect; never throws. */
void monitor_enter(Thread *thread, Handle object);
/* The same for the top frame's own monitorenter or synchronized method. A virtual thread may
   unmount instead of blocking, and then the call does not return; so may one in monitor_wait.
   In a debugger's call, a request to throw ends the wait: the monitor is then not taken. */
void monitor_enter_for_frame(Thread *thread, Handle object);
/* False when the thread is not the owner. Neither collects nor throws. */
bool monitor_exit(Thread *thread, Object *object);

/* As Object.wait, notify and notifyAll, with their exceptions. */
void monitor_wait(Thread *thread, Handle object, int64_t milliseconds);
void monitor_notify(Thread *thread, Object *object, bool all);
/* The owner notifies all and waits. An interrupt does not end the wait; never throws. */
void monitor_hand_over(Thread *thread, Handle object);

bool monitor_is_owned_by(const Object *object, const Thread *thread);
uint32_t monitor_owner_word(const Object *object); /* the owner's lock word, or 0 */

/* A thread's place in a monitor's queues. */
typedef struct Waiter Waiter;

/* Finishes what a virtual thread was doing when it unmounted, or unmounts it again. */
void monitor_resume(Thread *thread, Handle object, Waiter *waiter);
/* For one that cannot go on for now, and may have been woken: wakes another. */
void monitor_pass_turn(const Waiter *waiter);
/* One more entry of a monitor that the thread owns, or has given up in the wait of `waiter`, which
   may be NULL. Does not collect. */
void monitor_add_entry(Thread *thread, Object *object, Waiter *waiter);
Object *monitor_object_of(const Waiter *waiter);

typedef struct MonitorState {
    Thread *owner; /* NULL also if a frozen virtual thread owns it */
    unsigned entries;
    VECTOR(Thread *) entering;
    VECTOR(Thread *) waiting;
    /* Virtual threads that do not keep their carriers meanwhile, by their objects. */
    VECTOR(Object *) entering_unmounted;
    VECTOR(Object *) waiting_unmounted;
} MonitorState;

/* Exact at a safepoint. */
MonitorState monitor_state(const Object *object, Arena *arena);

/* For the collector, at a safepoint and before it looks at roots. */
void monitor_deflate_idle(void);
