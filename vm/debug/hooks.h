/* Where the VM calls the debugger. Each hook runs on the thread concerned, inside and with its
   frames walkable. It may suspend the thread and run invokes, so objects move; a pending exception
   survives it. Unless a comment says otherwise, the VM calls a hook only while debug_wants it. */
#pragma once

#include "vm/runtime/walker.h"

typedef enum DebugInterest {
    DEBUG_CLASSES = 1 << 0,
    DEBUG_THREADS = 1 << 1,
    DEBUG_EXCEPTIONS = 1 << 2,
    DEBUG_MONITORS = 1 << 3,
    DEBUG_RAW_WRITES = 1 << 4,
    DEBUG_COLLECTIONS = 1 << 5,
    DEBUG_CAUGHT_EXCEPTIONS = 1 << 6,
} DebugInterest;

extern _Atomic unsigned debug_interests;

static inline bool debug_wants(DebugInterest interest) {
    return UNLIKELY(atomic_load_explicit(&debug_interests, memory_order_relaxed) & interest);
}

/* Always called, before the library starts. False, with the reason printed, ends the VM. */
bool debug_initialize(void);
/* Always called, once the library is up and before agents' premain and the main class. False, with
   the reason printed, ends the VM. */
bool debug_on_vm_start(Thread *thread);
/* Always called, just before the process ends. */
void debug_on_vm_death(Thread *thread);

/* Before the top frame's instruction, or at its entry (`bci` is PROBE_ENTRY; a synchronized method
   has locked). Called when there is a probe, or when `stepping`: the frame is marked
   FRAME_STEPPING or the thread is observed. */
void debug_on_instruction(Thread *thread, int32_t bci, Probe *probe, bool stepping);
/* The top frame, interpreted and marked FRAME_JUMP, is between two instructions. Moves it. */
void debug_on_jump(Thread *thread);
/* The top frame, marked FRAME_REPORT_EXIT, is about to return or, with an exception pending, to be
   unwound. `result` holds a reference as a handle. */
void debug_on_frame_exit(Thread *thread, Value result);
/* The top frame is a native method that is `probed`, or the thread is observed. */
void debug_on_native_entry(Thread *thread);
void debug_on_native_exit(Thread *thread, Value result); /* a reference as a handle */

void debug_on_exception(Thread *thread);
/* The class has just been linked (an array class: made), and none of its code has run. */
void debug_on_class_prepared(Thread *thread, Class *class);
/* Always called, at a safepoint, before the class is freed. Must not block. */
void debug_on_class_unloaded(Class *class);
/* The same for a version that a hot swap has replaced, and that no frame runs. */
void debug_on_version_freed(const ConstantPool *version);
/* Always called. The first and last go around a hot swap's safepoint, and wait for any command to
   end. The second is called inside it, so that no thread runs new code without its probes. The last
   may suspend the thread. */
void debug_begin_swap(Thread *thread);
void debug_on_class_redefined(Class *class);
void debug_end_swap(Thread *thread, Class *const *classes, size_t count);
/* On the thread that starts `created`, so that debuggers list it once Thread.start has returned. */
void debug_on_thread_created(Thread *thread, Thread *created);
/* Always called if `created` could not be started after all. */
void debug_on_thread_discarded(Thread *thread, Thread *created);
void debug_on_thread_start(Thread *thread);
/* Called while it is wanted, and whenever thread->debug is set. */
void debug_on_thread_end(Thread *thread);

/* Always called, before Thread.resume. As on HotSpot, that waits while a debugger has the target
   suspended, so the program can rely on it to be running afterwards. */
void debug_before_resume(Thread *thread, Handle target);

typedef enum MonitorEvent {
    MONITOR_CONTENDED,
    MONITOR_ENTERED,
    MONITOR_WAIT,
    MONITOR_WAITED
} MonitorEvent;

/* `detail` is the timeout of a wait, or whether it timed out. */
void debug_on_monitor(Thread *thread, MonitorEvent event, Handle object, int64_t detail);

/* Around a write of `size` bytes that no instruction makes: reflection, Unsafe, arraycopy. */
void debug_before_raw_write(Thread *thread, Handle object, size_t offset, size_t size);
void debug_after_raw_write(Thread *thread, Handle object, size_t offset, size_t size);
/* Before JNI reads or writes (`value` is not NULL) a field whose `debug` is set. */
void debug_on_jni_field(Thread *thread, Field *field, Handle object, const Value *value);

/* On the thread that caused a collection, after its safepoint. */
void debug_on_collection(Thread *thread, bool full);
