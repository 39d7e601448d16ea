/* jdk.internal.vm.Continuation. A virtual thread's continuation runs in a context of its own (see
   virtual_thread.h); any other runs above the frames of the thread that calls it.

   Yielding freezes the frames and then jumps out of the native stack, back to where the
   continuation was entered. That skips only the interpreter, compiled code and the C between them,
   which hold nothing but handles. Any other C code on the way pins the continuation. */
#pragma once

#include <setjmp.h>

#include "vm/continuations/freezer.h"

/* The library's reasons why a continuation cannot yield. */
typedef enum Pinned {
    NOT_PINNED = 0,
    PINNED_BY_REQUEST = 2,
    PINNED_BY_NATIVE_FRAME = 3,
    PINNED_BY_MONITOR = 4,
} Pinned;

/* One run of a continuation. It lies on the native stack. */
typedef struct Mount {
    struct Mount *outer;
    Handle continuation;
    Frame *base;       /* the frame beneath its own; NULL for a virtual thread */
    size_t most_bytes; /* of frames that it could be resumed with */
    unsigned pins;     /* Continuation.pin */
    Stop *stop;        /* where it goes on, and afterwards where it has stopped */
    jmp_buf exit;
} Mount;

/* Once the library's classes are loaded, before any continuation runs. */
void continuations_initialize(Thread *thread);

/* Continuation.enterSpecial, for one that is no virtual thread's. */
void continuation_enter(Thread *thread, Handle continuation);
/* Continuation.doYield, from its native frame. Returns only if it is pinned. */
Pinned continuation_yield(Thread *thread);
/* Continuation.isPinned0, from its native frame. Does not collect. */
Pinned continuation_pinned_within(Thread *thread, const Object *scope);
/* The innermost that the thread runs with this scope, or NULL. Does not collect. */
const Mount *continuation_mount_of(const Thread *thread, const Object *scope);

/* ---- For virtual_thread.c ---- */

/* Goes on in the frames above the mount's base, or starts the continuation if there are none.
   Returns whether it has yielded, rather than ended. */
bool continuation_run(Thread *thread, Mount *mount);
/* With -esa the library checks that one that has not ended has a chunk that is not empty, also if
   its frames are not frozen. Does not collect. */
void continuation_note_held(Object *continuation);
/* Whether C code or Continuation.pin keeps the innermost from stopping there. Does not collect. */
Pinned continuation_pinned_at(const Thread *thread, StopKind kind);
/* Takes the frames of the innermost, which is not pinned, off the native stack; false if it cannot.
   Otherwise continuation_exit must follow. */
bool continuation_freeze(Thread *thread, Stop stop);
_Noreturn void continuation_exit(Thread *thread);
