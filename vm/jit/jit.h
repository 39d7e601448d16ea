/* What the layers above ask of the compiler. Those below declare theirs in their hooks.h. */
#pragma once

#include "target.h"
#include "vm/interp/hooks.h"
#include "vm/interp/interpreter.h"
#include "vm/threads/walker.h"

/* Nothing is compiled before the first call of this. */
void jit_initialize(Thread *thread);

/* After the target of a mutable or volatile CallSite has changed. */
void jit_on_call_site_changed(Thread *thread, Handle call_site);
/* Before a program gets the field's offset, with which it can write a final one. May stop the
   world. */
void jit_on_field_located(Thread *thread, const Field *field);
/* A compilation keeps its classes and constants alive, which a program that asks for a collection
   would notice. This waits for the one under way, and starts no other before the next full
   collection. */
void jit_pause_for_collection(Thread *thread);

/* Around a fork, which is made at a safepoint. */
void jit_before_fork(void);
void jit_after_fork(bool is_child);

/* These invalidate the code that may hide raw writes, or the method, from a debugger. Neither
   collects. */
void jit_invalidate_intrinsics(void);
void jit_invalidate_native(const Method *method);
/* Deoptimises a stopped thread's compiled frames as control reaches them. */
void jit_deoptimize_thread(Thread *target);
/* The same for the one frame that may have loaded a value and not yet used it: the innermost,
   unless it is in a call. */
void jit_deoptimize_top_frame(Thread *target);

/* How often a stopped thread has entered the monitor beyond what the monitor has counted. */
unsigned jit_elided_entries(const Thread *owner, const Object *object);

/* After these, every thread sees what a debugger has written, as it would in the interpreter. Both
   may stop the world. A NULL field stands for the holder's elements. */
void jit_on_debugger_write(Thread *thread, const Object *holder, const Field *field);
void jit_on_debugger_call_ended(Thread *thread);

/* For a crash. If the signal's context is in compiled code, which has no exact frame there, returns
   the method and leaves the thread walkable from that method's caller. Otherwise NULL. */
Method *jit_skip_crashed_frame(Thread *thread, const void *context);

/* Both accept NULL. The listing stays empty for a body without code. */
bool jit_has_code(const Body *body);
void jit_list_code(const Body *body, Arena *arena, TargetListing *listing);
