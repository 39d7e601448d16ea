/* What vm/interp needs from the layers above it, which define these functions. */
#pragma once

#include "vm/interp/interpreter.h"
#include "vm/link/hooks.h"
#include "vm/threads/walker.h"

/* ---- vm/jit ---- */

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

/* Whether a compiled frame has yet to begin its first instruction: it is at PROBE_ENTRY. */
bool jit_frame_is_entering(const FrameCursor *cursor);

/* ---- vm/continuations ---- */

/* The top frame, which method_runs_virtual_task, has just caught this. */
void virtual_thread_on_uncaught(Thread *thread, Handle exception);

/* ---- vm/jdk ---- */

/* NULL when the method has none. */
Builtin builtin_find(const Method *method);
/* For an instance of a finalizable class, when Object's constructor returns. */
void object_register_finalizer(Thread *thread, Handle object);

/* ---- vm/jni ---- */

/* Binds the method on first use and calls it through the gate. Its FRAME_NATIVE is on top, with the
   arguments in `slots`, and a synchronized method has locked. The caller frees the handles. */
Value native_call(Thread *thread, Method *method, Value *slots);

/* ---- vm/debug; see debug.h ---- */

/* Before the top frame's instruction, or at its entry (`bci` is PROBE_ENTRY; a synchronized method
   has locked). Called when there is a probe, or when `stepping`: the frame is marked
   FRAME_STEPPING or the thread is observed. */
void debug_on_instruction(Thread *thread, int32_t bci, Probe *probe, bool stepping);
/* The top frame, interpreted and marked FRAME_JUMP, is between two instructions. Moves it. */
void debug_on_jump(Thread *thread);
/* The top frame's instruction has been resolved, which may have run Java, and now begins in
   earnest. Only for a body with probes, or while the clock is due. */
void debug_on_resolved(Thread *thread);
/* The top frame, marked FRAME_REPORT_EXIT, is about to return or, with an exception pending, to be
   unwound. `result` holds a reference as a handle. */
void debug_on_frame_exit(Thread *thread, Value result);
/* The top frame is a native method that is `probed`, or the thread is observed. */
void debug_on_native_entry(Thread *thread);
void debug_on_native_exit(Thread *thread, Value result); /* a reference as a handle */
