/* Virtual threads. The library schedules them; the VM gives each a context while it needs one.

   A virtual thread is in one of three conditions:

     mounted    It runs in a context: an ordinary Thread on the thread list, with `virtual` set.
                thread_of(object) gives it. Its frames, monitors and lock word are its own, and it
                can be held and suspended by itself. The carrier's own thread is blocked meanwhile,
                in Continuation.enterSpecial, and is the context's `platform`.
     frozen     It has no context, and thread_of gives NULL. Its frames, if it has started, lie in
                its Continuation (freezer.h). It costs nothing outside the heap.
     retained   It keeps one context whether it is mounted or not. While it is not, the context is
                blocked, has no carrier, and holds the frames, all interpreted. So whatever works on
                a blocked platform thread works on it: the walker, writes, marks, holds, suspension.
                A context is a root, and takes a few pages, so retain thousands and not millions.

   A context is retained after virtual_thread_retain, until virtual_thread_release.
   Any other passes to another virtual thread at its next unmount, so hold it and then check
   its `object`. thread_is_live is false for all of them, and for the idle one that each carrier
   keeps, whose `object` is NULL. hooks.h has the start, end, mount and unmount hooks.

   A retained thread that is suspended never takes a carrier: the scheduler's attempt to mount it is
   turned away, and it is scheduled again once it has been resumed. */
#pragma once

#include "vm/threads/walker.h"

/* False for a BoundVirtualThread, which has an OS thread. Does not collect. */
bool virtual_thread_is(const Object *object);
/* As Thread.getState would judge, but with a mounted thread's own status. Does not collect. */
ThreadStatus virtual_thread_status(const Object *object);

/* ---- Reading. These do not collect, allocate nothing in the heap, and need a safepoint. ---- */

typedef VECTOR(Object *) VirtualThreads;

/* All that have been started and have not ended, by a walk of the heap, in the order of their
   addresses. The caller frees the vector. */
VirtualThreads virtual_threads_list(void);

/* Room for a copy of frozen frames. Start with a zeroed one, and use it for any number of threads.
 */
typedef struct FrozenView {
    Thread thread;
    size_t capacity;
} FrozenView;

/* A Thread for the walker: the virtual thread's context, or else a copy of its frames in the view,
   with `object`, `blocked_on` and `lock_word` set. The copy is good until the view is used again,
   its references until the next collection, and a change to it has no effect. */
Thread *virtual_thread_view(FrozenView *view, Object *object);
/* The same for any Continuation that is not mounted. It needs no safepoint if nobody can run the
   continuation meanwhile. */
Thread *continuation_view(FrozenView *view, Object *continuation);
void frozen_view_free(FrozenView *view);

/* ---- Changing ---- */

/* The thread's context, retained. NULL, with nothing thrown, if the thread is not alive or the
   system has no room. Stops the world, unless `self` is that context. */
Thread *virtual_thread_retain(Thread *self, Handle object);
/* The context is given up at its next unmount. Does not collect.
 */
void virtual_thread_release(Thread *context);

/* For the running context of a virtual thread that has been suspended at a probe, in place of the
   poll that would halt it with its carrier. `bci` is that of debug_on_instruction. It retains the
   context and unmounts it, and so does NOT RETURN: its callers up to debug_on_instruction must hold
   nothing but handles, and have nothing left to do. Once resumed, the thread is mounted again, on
   any carrier, calls debug_on_virtual_mount, and goes on past the probe. Until then the library
   takes it to be parked.

   It does return if the thread is pinned, or is within the library's own steps of parking. */
void virtual_thread_give_way(Thread *thread, int32_t bci);

/* ---- For the library's natives ---- */

/* Continuation.enterSpecial, on a carrier whose current thread has been set to the virtual one. */
void virtual_thread_run(Thread *platform, Handle continuation);
/* Blocks until there are threads that may try for a monitor again; they are chained by `next`. */
Object *virtual_threads_take_unblocked(Thread *thread);

typedef enum Claim { CLAIM_NOT_NEEDED, CLAIM_TOO_EARLY, CLAIM_TAKEN } Claim;

/* Whether the context has given up its carrier for a suspension that is over. Does not collect. */
bool virtual_thread_awaits_rescheduling(const Thread *context);
/* After CLAIM_TAKEN the caller must submit the thread to its scheduler. Does not collect. */
Claim virtual_thread_claim_resumed(Object *object);
