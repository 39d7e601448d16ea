/* What vm/threads needs from the layers above it, which define these functions. */
#pragma once

#include <ucontext.h>

#include "vm/core/debug_interests.h"
#include "vm/threads/monitor.h"
#include "vm/threads/walker.h"

/* ---- vm/heap; see heap.h ---- */

/* Gives back what is left of the allocation buffer of a thread that is ending. Does not collect. */
void heap_retire_buffer(Thread *thread);
/* Becomes null once the object is unreachable even for finalizers. */
Handle heap_new_weak(Object *object);
Handle heap_new_global(Object *object);
/* For global and weak roots; accepts NULL. */
void heap_delete_root(Handle root);

/* ---- vm/runtime; see exception.h ---- */

/* A NULL format gives a null message. */
void throw_new(Thread *thread, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
/* Runs no Java code, and works on a full stack and a full heap. */
void throw_stack_overflow(Thread *thread);

/* ---- vm/interp ---- */

/* The original offset of an interpreted frame's instruction. */
unsigned interpreter_bci(const Frame *frame);

/* ---- vm/jit ---- */

/* The walker's half for a FRAME_COMPILED record, each as its namesake in walker.h. The first two
   fill the cursor's method, body, bci and tier, and return false at the end of the run. */
bool jit_frame_first(FrameCursor *cursor);
bool jit_frame_next(FrameCursor *cursor);
TypedValue jit_frame_slot(const FrameCursor *cursor, unsigned slot);
TypedValue jit_frame_operand(const FrameCursor *cursor, unsigned index);
unsigned jit_frame_read_cells(const FrameCursor *cursor, TypedValue *cells);
unsigned jit_frame_operand_count(const FrameCursor *cursor);
Object *jit_frame_monitor(const FrameCursor *cursor, unsigned index); /* NULL past the last */
bool jit_frame_build_objects(const FrameCursor *cursor);
size_t jit_frame_size(const FrameCursor *cursor);
bool jit_frame_is_outermost(const FrameCursor *cursor);
void jit_frame_set_slot(const FrameCursor *cursor, unsigned slot, Value value);
void jit_frame_set_marks(const FrameCursor *cursor, unsigned flags);
unsigned jit_frame_marks(const FrameCursor *cursor);
/* Returns the number of physical frames in the run. */
size_t jit_visit_references(Thread *thread, Frame *run, RootVisitor *visitor);
/* For a run whose frames will go on interpreted, if at all. Frees what belongs to them, and gives
   their monitors the entries that the compiler has left out; see monitor_add_entry. */
void jit_discard_frames(Thread *thread, Frame *run, Waiter *waiter);

/* Makes a signal's context go on after the instruction that faulted. False if it cannot. */
bool machine_skip_instruction(ucontext_t *context);

/* ---- vm/continuations; see blocking.c. Only the two that unmount collect. ---- */

/* Whether a virtual thread may unmount, to enter a monitor for its top frame or else in wait. */
bool virtual_thread_can_unmount(const Thread *thread, bool to_wait);
/* Before another thread can notify it. */
void virtual_thread_begin_wait(Thread *thread, int64_t milliseconds);
/* These return only if they fail. Otherwise the thread goes on in monitor_resume. */
void virtual_thread_unmount_to_enter(Thread *thread, Waiter *waiter);
void virtual_thread_unmount_to_wait(Thread *thread, Waiter *waiter, bool is_timed);
void virtual_thread_on_notified(Object *object);
/* Has the thread mounted again, to try for its monitor. */
void virtual_thread_unblock(Object *object);
/* A hold or a suspension of the context has been withdrawn. */
void virtual_thread_on_released(Thread *context);

/* ---- vm/jdk ---- */

/* Ends a thread's life in Java: its uncaught exception, Thread.exit, and those who join it. */
void thread_object_end(Thread *thread);

/* ---- vm/jni ---- */

/* What a thread's JNIEnv points to. */
const void *jni_function_table(void);
/* Frees what JNI keeps for the thread, and leaves the monitors that native code has entered. */
void native_release_thread(Thread *thread);

/* ---- vm/debug; see debug.h ---- */

/* On the thread that starts `created`, so that debuggers list it once Thread.start has returned. */
void debug_on_thread_created(Thread *thread, Thread *created);
/* Always called if `created` could not be started after all. */
void debug_on_thread_discarded(Thread *thread, Thread *created);
void debug_on_thread_start(Thread *thread);
typedef enum MonitorEvent {
    MONITOR_CONTENDED,
    MONITOR_ENTERED,
    MONITOR_WAIT,
    MONITOR_WAITED
} MonitorEvent;

/* `detail` is the timeout of a wait, or whether it timed out. */
void debug_on_monitor(Thread *thread, MonitorEvent event, Handle object, int64_t detail);

/* A pause is a stretch in which a thread holds nothing of the VM's: a poll in Java code, a sleep or
   a park. If a debugger suspends it there, it can run that debugger's calls without an event. */
void debug_begin_pause(Thread *thread); /* does not collect */
/* Runs the calls. A pending exception survives them. */
void debug_end_pause(Thread *thread);
/* Always called where a recording or a replay may give the turn away, between two instructions. */
void debug_before_preemption(Thread *thread);
