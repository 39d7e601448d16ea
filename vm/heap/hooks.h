/* What vm/heap needs from the layers above it, which define these functions. */
#pragma once

#include "vm/threads/hooks.h"

/* ---- vm/runtime; see exception.h ---- */

/* Runs no Java code, and works on a full stack and a full heap. */
void throw_out_of_memory(Thread *thread, const char *message);
/* Whether the recorded run threw one with this message at this moment. Only in a replay. */
bool out_of_memory_is_due(Thread *thread, const char *message);

/* ---- vm/link ---- */

/* In a full collection, after marking: frees each class that is not `marked`, and each loader whose
   object has died. The dead objects are still in place. */
void unload_unmarked_classes(void);

/* ---- vm/jit ---- */

/* At its safepoint: frees code that is no longer used, and with it the objects that it names. */
void jit_before_full_collection(void);
/* Each class whose roots hold one of the frame's values, then NULL; `next` starts at 0. */
Class *jit_frame_constant_owner(const FrameCursor *cursor, unsigned *next);

/* ---- vm/continuations ---- */

/* Around a full collection that releases dead slots, so that it releases those of frozen frames. */
void frozen_slots_weaken(void);
void frozen_slots_restore(void);

/* ---- vm/debug; see debug.h ---- */

/* On the thread that caused a collection, after its safepoint. */
void debug_on_collection(Thread *thread, bool full);
/* See Births.alarm. The new object is whole, and may move. */
void debug_on_birth(Thread *thread);
