/* The natives of Continuation and VirtualThread, and those of Thread that they need. */
#include "vm/continuations/virtual_thread.h"
#include "vm/continuations/continuation.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/options/options.h"
#include "vm/runtime/exception.h"

JNIEXPORT jboolean JVM_IsContinuationsSupported(void) {
    return options.continuations;
}

/* ---- Continuation. Its natives are builtins, since a JNI call would pin it. ---- */

JNIEXPORT void JVM_RegisterContinuationMethods(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    continuations_initialize(thread);
}

BUILTIN(enter_continuation) {
    bool is_virtual_thread = slots[2].i && !thread->virtual && virtual_thread_is(thread->current);
    (is_virtual_thread ? virtual_thread_run : continuation_enter)(thread, &slots[0].object);
    return NO_VALUE;
}

BUILTIN(yield_continuation) {
    return (Value){.i = continuation_yield(thread)};
}

BUILTIN(why_pinned) {
    return (Value){.i = continuation_pinned_within(thread, slots[0].object)};
}

BUILTIN(pin) {
    if (thread->mount) {
        thread->mount->pins++;
    }
    return NO_VALUE;
}

BUILTIN(unpin) {
    if (thread->mount && !thread->mount->pins) {
        throw_new(thread, "java/lang/IllegalStateException", "Not pinned");
    } else if (thread->mount) {
        thread->mount->pins--;
    }
    return NO_VALUE;
}

/* ---- Thread and VirtualThread ---- */

BUILTIN(carrier_thread) {
    return (Value){.object = thread->platform->object};
}

BUILTIN(set_current_thread) {
    thread->current = slots[1].object;
    return NO_VALUE;
}

/* The library announces each step of mounting to JVMTI. Vitro's debugger has its own hooks. */
BUILTIN(ignore_announcement) {
    return NO_VALUE;
}

JNIEXPORT jobject JVM_TakeVirtualThreadListToUnblock(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return jni_local(thread, virtual_threads_take_unblocked(thread));
}

/* ---- Scoped values ---- */

BUILTIN(scoped_value_cache) {
    return (Value){.object = thread->platform->scoped_value_cache};
}

BUILTIN(set_scoped_value_cache) {
    thread->platform->scoped_value_cache = slots[0].object;
    return NO_VALUE;
}

JNIEXPORT jobject JVM_FindScopedValueBindings(JNIEnv *env, UNUSED jclass class) {
    enum { BINDINGS_SLOT = 1 };
    ENTER_VM(env);
    EACH_FRAME (frame, thread) {
        const Class *holder = frame.method->holder;
        if (frame.method->name == SYMBOL("runWith") &&
            (holder == known.Thread || holder->name == SYMBOL("java/lang/ScopedValue$Carrier"))) {
            return jni_local(thread, frame_slot(&frame, BINDINGS_SLOT).value.object);
        }
    }
    return NULL;
}

/* The library registers these for methods that are builtins, so the dynamic linker wants them and
   nothing calls them. */
#define REPLACED_BY_BUILTIN(name)                      \
    JNIEXPORT void name(void) {                        \
        fatal("%s has a builtin in its place", #name); \
    }

REPLACED_BY_BUILTIN(JVM_CurrentCarrierThread)
REPLACED_BY_BUILTIN(JVM_ScopedValueCache)
REPLACED_BY_BUILTIN(JVM_SetCurrentThread)
REPLACED_BY_BUILTIN(JVM_SetScopedValueCache)
REPLACED_BY_BUILTIN(JVM_VirtualThreadDisableSuspend)
REPLACED_BY_BUILTIN(JVM_VirtualThreadEnd)
REPLACED_BY_BUILTIN(JVM_VirtualThreadHideFrames)
REPLACED_BY_BUILTIN(JVM_VirtualThreadMount)
REPLACED_BY_BUILTIN(JVM_VirtualThreadPinnedEvent)
REPLACED_BY_BUILTIN(JVM_VirtualThreadStart)
REPLACED_BY_BUILTIN(JVM_VirtualThreadUnmount)
