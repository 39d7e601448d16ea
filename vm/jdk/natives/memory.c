/* The entry points for collections, memory figures and java.lang.ref. */
#include "vm/heap/clearing.h"
#include "vm/heap/collect.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/native.h"
#include "vm/jit/jit.h"
#include "vm/library/known.h"
#include "vm/options/log.h"
#include "vm/options/options.h"
#include "vm/outside/outside.h"
#include "vm/threads/turn.h"
#include "vm/threads/walker.h"

/* The library calls System.gc() just before it gives up on a direct buffer or a mapped file. */
static bool is_last_resort(Thread *thread) {
    EACH_FRAME (frame, thread) {
        const char *caller = frame.method->holder->name->text;
        if (!same_text(caller, "java/lang/Runtime") && !same_text(caller, "java/lang/System")) {
            return same_text(caller, "java/nio/Bits") ||
                   same_text(caller, "sun/nio/ch/FileChannelImpl");
        }
    }
    return false;
}

JNIEXPORT void JVM_GC(void) {
    ENTER_VM(jni_env(current_thread));
    if (options.explicit_gc_disabled || thread->critical_depth) {
        return;
    }
    jit_pause_for_collection(thread);
    if (is_last_resort(thread)) {
        collect_releasing_slots(thread, "System.gc()");
    } else {
        heap_collect(thread, COLLECT_FULL, "System.gc()");
    }
}

/* Milliseconds since the whole heap was last traced. */
JNIEXPORT jlong JVM_MaxObjectInspectionAge(void) {
    ENTER_VM(jni_env(current_thread));
    uint64_t last = LARGER(collection_records[COLLECT_FULL].end_time, vm_start_time);
    return (outside_nano_time() - (int64_t)last) / 1000000;
}

JNIEXPORT jlong JVM_TotalMemory(void) {
    ENTER_VM(jni_env(current_thread));
    return (jlong)heap_total_bytes();
}

JNIEXPORT jlong JVM_FreeMemory(void) {
    ENTER_VM(jni_env(current_thread));
    return (jlong)heap_free_bytes();
}

JNIEXPORT jlong JVM_MaxMemory(void) {
    return (jlong)heap_maximum_bytes();
}

JNIEXPORT jboolean JVM_IsFinalizationEnabled(UNUSED JNIEnv *env) {
    return !options.finalization_disabled;
}

/* For statistics that Vitro does not keep. */
JNIEXPORT void JVM_ReportFinalizationComplete(UNUSED JNIEnv *env, UNUSED jobject object) {
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    return references_are_pending();
}

static void await_collector(UNUSED void *argument) {
    references_await_pending();
}

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    turn_await_outside(thread, await_collector, NULL);
}

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    return jni_local(thread, references_take_pending());
}

static bool refers_to(const Object *reference, const Object *object) {
    return clearing_read_referent(reference) == object;
}

JNIEXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    ENTER_VM(env);
    return refers_to(jni_object(reference), jni_object(object));
}

JNIEXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

JNIEXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    object_set(jni_object(reference), offsets.Reference_referent, NULL);
}

/* ThreadLocal and WeakHashMap call these on every access. */
BUILTIN(reference_refers_to) {
    return (Value){.i = refers_to(slots[0].object, slots[1].object)};
}

BUILTIN(reference_get) {
    return (Value){.object = clearing_read_referent(slots[0].object)};
}

BUILTIN(reference_clear) {
    object_set(slots[0].object, offsets.Reference_referent, NULL);
    return NO_VALUE;
}
