/* Moving frames between a thread's stacks and a Continuation object.

   Freezing reads the frames through the walker, in whatever tier they are, and keeps their shape
   (shape.h) and their values. The values are an ordinary Object[]: each reference once, then a
   long[] if there are numbers other than zero. Continuations of one shape may share an equal array.
   So the collector needs to know nothing about frozen frames, and they die with their continuation.
   Thawing builds interpreted frames, as deoptimisation does. Frozen frames therefore name no
   compiled code, and invalidating code never has to visit them. */
#pragma once

#include "vm/continuations/shape.h"
#include "vm/threads/monitor.h"

typedef enum StopKind {
    STOP_YIELD,    /* in Continuation.doYield, whose own frame is left out */
    STOP_PROBE,    /* after the probe of the top frame's instruction or entry */
    STOP_ENTERING, /* at a monitorenter, or the entry of a synchronized method */
    STOP_WAITING,  /* in the native frame of Object.wait */
} StopKind;

/* Where frames have stopped, and what they need in order to go on. */
typedef struct Stop {
    StopKind kind;
    bool is_at_entry; /* of the top frame's method, rather than at its offset 0 */
    Waiter *waiter;   /* its place in a monitor's queues, for the last two kinds */
    uint32_t
        lock_word; /* that owns the frames' monitors, or 0 if they have none; set by freezing */
} Stop;

/* A shape's first cells hold the Stop. The frames' cells follow. */
enum { STOP_KIND_CELL, WAITER_CELL, LOCK_WORD_CELL, STOP_CELLS };

/* Stores the thread's frames above `base` in the continuation, and pops them. False, with nothing
   changed or thrown, when the heap has no room or they would thaw to more than `most_bytes`. Once
   it has popped them it does not poll, and the caller must unwind the native stack. */
bool frames_freeze(Thread *thread, Frame *base, Handle continuation, Stop *stop, size_t most_bytes);

/* The rest do not collect. */

/* For a context that keeps its frames while its native stack is unwound: replaces them all by
   interpreted ones, without a use of the heap. Otherwise as frames_freeze. */
bool frames_interpret(Thread *thread, Stop *stop, size_t most_bytes);

/* NULL unless it holds frames. */
StackShape *frozen_shape(const Object *continuation);
Stop frozen_stop(Object *continuation);
/* Pushes a copy of the frames, without checking the limit. */
void frames_thaw(Thread *thread, Object *continuation);
