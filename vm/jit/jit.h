/* What the rest of the VM asks of the compiler. */
#pragma once

#include "target.h"
#include "vm/interp/interpreter.h"
#include "vm/runtime/walker.h"

/* Nothing is compiled before the first call of this. */
void jit_initialize(Thread *thread);

/* The interpreter reports a body at its first call under -Xcomp and at every JIT_CALL_PERIOD-th
   call, and each backward branch at every JIT_LOOP_PERIOD-th time that it is taken. */
enum { JIT_CALL_PERIOD = 128, JIT_LOOP_PERIOD = 1024 };

/* The body's new frame is on top. */
void jit_on_hot_method(Thread *thread, Body *body);

typedef struct Resumed {
    Resumption how;
    Value result;
} Resumed;

/* `frame` is on top, at the loop's header, and needs no attention. Compiled code may take it over,
   with its monitors and marks, but always gives it back: further on, and perhaps with other frames
   above it. The interpreter goes on in the top one. */
Resumed jit_on_hot_loop(Thread *thread, Frame *frame);

/* Calls an ENTRY_COMPILED method; its code may have gone meanwhile. The arguments are the last
   values on the Java stack and belong to no frame, so nothing may collect before they are taken.
   The native stack has been checked. */
Value jit_call(Thread *thread, Method *method, Value *slots);

/* After the class's tables are built, before it can have instances. May stop the world. */
void jit_on_class_linked(Thread *thread, Class *class);
/* After the target of a mutable or volatile CallSite has changed. */
void jit_on_call_site_changed(Thread *thread, Handle call_site);
/* Before a program gets the field's offset, with which it can write a final one. May stop the
   world. */
void jit_on_field_located(Thread *thread, const Field *field);
/* At a safepoint, before the class is freed. */
void jit_on_class_unloaded(Class *class);
/* A compilation keeps its classes and constants alive, which a program that asks for a collection
   would notice. This waits for the one under way, and starts no other before the next full
   collection. */
void jit_pause_for_collection(Thread *thread);
/* At its safepoint: frees the code that is no longer used, and with it the objects that it names.
 */
void jit_before_full_collection(void);

/* At a safepoint: visits each body that code or a request for it names. False, with nothing
   visited, while a compilation is under way. */
bool jit_visit_bodies(void (*visit)(const Body *body));

/* Invalidates all code that contains the body, inlined or as an intrinsic. Does not collect. */
void jit_invalidate_body(Body *body);
/* Invalidates all code that exists, but not a compilation that is under way. Does not collect. */
void jit_invalidate_everything(void);
/* These invalidate the code that may hide raw writes, or the method, from a debugger. Neither
 * collects.
 */
void jit_invalidate_intrinsics(void);
void jit_invalidate_native(const Method *method);
/* When this returns, no invalidated code will be entered, and its activations deoptimise before
   they run another instruction. */
void jit_commit_invalidations(Thread *thread);
/* Deoptimises a stopped thread's compiled frames as control reaches them. */
void jit_deoptimize_thread(Thread *target);
/* The same for the one frame that may have loaded a value and not yet used it: the innermost,
   unless it is in a call. */
void jit_deoptimize_top_frame(Thread *target);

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

/* The walker's half for a FRAME_COMPILED record, each as its namesake in walker.h. The first two
   fill the cursor's method, body, bci and tier, and return false at the end of the run. */
bool jit_frame_first(FrameCursor *cursor);
bool jit_frame_next(FrameCursor *cursor);
TypedValue jit_frame_slot(const FrameCursor *cursor, unsigned slot);
TypedValue jit_frame_operand(const FrameCursor *cursor, unsigned index);
unsigned jit_frame_read_cells(const FrameCursor *cursor, TypedValue *cells);
unsigned jit_frame_operand_count(const FrameCursor *cursor);
Object *jit_frame_monitor(const FrameCursor *cursor, unsigned index); /* NULL past the last */
/* Each class whose roots hold one of the frame's values, then NULL; `next` starts at 0. */
Class *jit_frame_constant_owner(const FrameCursor *cursor, unsigned *next);
size_t jit_frame_size(const FrameCursor *cursor);
bool jit_frame_is_outermost(const FrameCursor *cursor);
void jit_frame_set_slot(const FrameCursor *cursor, unsigned slot, Value value);
void jit_frame_set_marks(const FrameCursor *cursor, unsigned flags);
unsigned jit_frame_marks(const FrameCursor *cursor);
/* Returns the number of physical frames in the run. */
size_t jit_visit_references(Thread *thread, Frame *run, RootVisitor *visitor);
