/* Who waits for whom. The world must be stopped, and the threads have their java.lang.Thread. */
#pragma once

#include "vm/threads/thread.h"

typedef struct Wait {
    Object *lock;  /* the monitor that it enters or waits on, or else its park blocker; or NULL */
    Thread *owner; /* of that monitor or java.util.concurrent lock; or NULL */
    Class *class;  /* in place of a lock: the class that `owner` is initialising */
} Wait;

Wait thread_wait(const Thread *thread);
/* The java.lang.Thread that owns a java.util.concurrent lock; NULL for any other object. */
Object *synchronizer_owner(const Object *object);

typedef VECTOR(Thread *) ThreadList;

/* The context of the virtual thread that is mounted on a platform thread, or NULL. */
Thread *thread_carried_by(const Thread *thread);

/* Which waits count. Each includes those before it. */
typedef enum WaitScope { WAITS_FOR_MONITORS, WAITS_FOR_SYNCHRONIZERS, WAITS_FOR_CLASSES } WaitScope;

/* One thread of each cycle of waits; following owners from it gives the rest. */
ThreadList deadlocks_find(Arena *arena, WaitScope scope);
