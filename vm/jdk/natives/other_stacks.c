/* The stack of another thread, platform or virtual, for its stack trace or for a thread dump. */
#include "vm/continuations/virtual_thread.h"
#include "vm/jdk/backtrace.h"
#include "vm/jdk/entry.h"
#include "vm/library/thread_fields.h"
#include "vm/runtime/call.h"
#include "vm/runtime/classes.h"
#include "vm/threads/safepoint.h"

typedef struct OwnedMonitor {
    Handle object;
    int32_t depth;
} OwnedMonitor;

/* The thread runs on once it has been read, so the reader's handles keep all this alive. */
typedef struct StackCopy {
    Arena *arena;
    bool with_hidden;
    size_t limit;

    VECTOR(TraceFrame) frames;
    VECTOR(OwnedMonitor) monitors;
    ThreadStatus status;
    Handle blocked_on;
    Handle park_blocker;
    Handle carrier;
} StackCopy;

static void copy_monitors(Thread *thread, StackCopy *copy, const FrameCursor *frame) {
    unsigned count = 0;
    while (frame_monitor(frame, count)) {
        count++;
    }
    while (count--) {
        VECTOR_PUSH_IN(copy->arena, &copy->monitors,
                       (OwnedMonitor){handle_new(thread, frame_monitor(frame, count)),
                                      (int32_t)copy->frames.count});
    }
}

static void copy_stopped(Thread *thread, StackCopy *copy, const Object *object, Thread *target) {
    const Class *last_kept = NULL;
    EACH_FRAME (frame, target) {
        if (copy->frames.count == copy->limit) {
            break;
        }
        if (!copy->with_hidden && frame.method->traits & TRAIT_HIDDEN) {
            continue;
        }
        copy_monitors(thread, copy, &frame);
        VECTOR_PUSH_IN(copy->arena, &copy->frames, trace_frame_of(&frame));
        if (frame.method->holder != last_kept && !class_is_permanent(frame.method->holder)) {
            last_kept = frame.method->holder;
            handle_new(thread, class_mirror(last_kept));
        }
    }
    copy->status = virtual_thread_is(object) ? virtual_thread_status(object)
                                             : (ThreadStatus)thread_object_status(object);
    copy->blocked_on = handle_new(thread, target->blocked_on);
    copy->park_blocker = handle_new(thread, thread_object_park_blocker(object));
    copy->carrier =
        target->platform != target ? handle_new(thread, target->platform->object) : NULL;
}

/* False if the thread is not alive. A virtual thread could change its context during a hold, so
   that takes a safepoint. */
static bool copy_stack(Thread *thread, StackCopy *copy, Handle object) {
    if (virtual_thread_is(*object)) {
        FrozenView view = {0};
        safepoint_begin(thread);
        copy_stopped(thread, copy, *object, virtual_thread_view(&view, *object));
        safepoint_end(thread);
        frozen_view_free(&view);
        return copy->status != STATUS_NEW && copy->status != STATUS_TERMINATED;
    }
    Thread *target = thread_of(*object);
    if (target) {
        thread_hold(thread, target);
        copy_stopped(thread, copy, *object, target);
        thread_release(thread, target);
    }
    return target;
}

/* NULL for a thread that is not alive. */
static Object *trace_of(Thread *thread, Object *object, bool with_hidden, size_t limit) {
    HANDLE_SCOPE(thread);
    AUTO_RELEASE Arena arena = {0};
    StackCopy copy = {&arena, with_hidden, .limit = limit};
    return copy_stack(thread, &copy, handle_new(thread, object))
               ? trace_elements_new(thread, copy.frames.items, copy.frames.count)
               : NULL;
}

JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, UNUSED jclass self, jobjectArray threads) {
    ENTER_VM(env);
    Class *element = KNOWN(thread, StackTraceElement);
    Class *trace = element ? class_array_of(thread, element) : NULL;
    Handle traces = new_array(thread, trace, array_length(jni_object(threads)));
    for (int32_t i = 0; traces && i < array_length(*traces); i++) {
        Object *object = array_get(jni_object(threads), i);
        if (!put_element(thread, traces, i, trace_of(thread, object, true, SIZE_MAX))) {
            return NULL;
        }
    }
    return (jobjectArray)traces;
}

/* Thread.getStackTrace, from JDK 21 on, which shows what an exception's trace would. */
JNIEXPORT jobjectArray JVM_GetStackTrace(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return jni_local(thread, trace_of(thread, jni_object(object), false, trace_depth_limit()));
}

/* ---- jdk.internal.vm.ThreadSnapshot, from which JDK 25 writes its thread dumps ---- */

static Object *new_locks(Thread *thread, const StackCopy *copy) {
    Handle locks = new_array(thread, KNOWN(thread, ThreadLock), copy->monitors.count);
    for (size_t i = 0; locks && i < copy->monitors.count; i++) {
        HANDLE_SCOPE(thread);
        Handle lock = new_instance(thread, known.ThreadLock);
        if (!lock) {
            return NULL;
        }
        FIELD(int32_t, *lock, offsets.ThreadLock_depth) = copy->monitors.items[i].depth;
        object_set(*lock, offsets.ThreadLock_obj, *copy->monitors.items[i].object);
        array_set(*locks, (int32_t)i, *lock);
    }
    return handle_get(locks);
}

static void set_blocker(Object *snapshot, const StackCopy *copy) {
    enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON }; /* the library's BlockerLockType */
    int32_t type = PARK_BLOCKER;
    if (copy->blocked_on) {
        type = copy->status == STATUS_BLOCKED ? WAITING_TO_LOCK : WAITING_ON;
    }
    FIELD(int32_t, snapshot, offsets.ThreadSnapshot_blockerTypeOrdinal) = type;
    object_set(snapshot, offsets.ThreadSnapshot_blockerObject,
               handle_get(copy->blocked_on ? copy->blocked_on : copy->park_blocker));
}

static Object *new_formatted_trace(Thread *thread, const StackCopy *copy) {
    Handle trace =
        handle_new(thread, trace_elements_new(thread, copy->frames.items, copy->frames.count));
    return trace ? call_library(thread, UPCALL_FORMAT_TRACE, trace).object : NULL;
}

JNIEXPORT jobject JVM_CreateThreadSnapshot(JNIEnv *env, jobject object) {
    ENTER_JNI(env);
    AUTO_RELEASE Arena arena = {0};
    StackCopy copy = {&arena, .limit = SIZE_MAX};
    Handle snapshot = new_instance(thread, KNOWN(thread, ThreadSnapshot));
    if (!snapshot || !copy_stack(thread, &copy, (Handle)object)) {
        return NULL;
    }
    FIELD(int32_t, *snapshot, offsets.ThreadSnapshot_threadStatus) = copy.status;
    object_set(*snapshot, offsets.ThreadSnapshot_name, thread_object_name(jni_object(object)));
    object_set(*snapshot, offsets.ThreadSnapshot_carrierThread, handle_get(copy.carrier));
    set_blocker(*snapshot, &copy);
    bool is_whole =
        put_field(thread, snapshot, offsets.ThreadSnapshot_stackTrace,
                  new_formatted_trace(thread, &copy)) &&
        put_field(thread, snapshot, offsets.ThreadSnapshot_locks, new_locks(thread, &copy));
    return is_whole ? LOCAL(*snapshot) : NULL;
}
