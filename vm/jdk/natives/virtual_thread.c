/* Virtual threads and scoped values. The VM offers no continuations, so the library runs each
   virtual thread on an OS thread of its own. */
#include "vm/jdk/entry.h"
#include "vm/runtime/exception.h"
#include "vm/threads/walker.h"

JNIEXPORT jboolean JVM_IsContinuationsSupported(void) {
    return JNI_FALSE;
}

JNIEXPORT jobject JVM_CurrentCarrierThread(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return jni_local(thread, thread->object);
}

/* The library calls these only where there are continuations. The dynamic linker wants them all
   the same. */
#define NEEDS_CONTINUATIONS(name)                                    \
    JNIEXPORT jobject name(JNIEnv *env) {                            \
        ENTER_VM(env);                                               \
        throw_new(thread, "java/lang/UnsupportedOperationException", \
                  "Vitro has no continuations");                     \
        return NULL;                                                 \
    }

NEEDS_CONTINUATIONS(JVM_SetCurrentThread)
NEEDS_CONTINUATIONS(JVM_SetStackWalkContinuation)
NEEDS_CONTINUATIONS(JVM_TakeVirtualThreadListToUnblock)
NEEDS_CONTINUATIONS(JVM_VirtualThreadDisableSuspend)
NEEDS_CONTINUATIONS(JVM_VirtualThreadEnd)
NEEDS_CONTINUATIONS(JVM_VirtualThreadHideFrames)
NEEDS_CONTINUATIONS(JVM_VirtualThreadMount)
NEEDS_CONTINUATIONS(JVM_VirtualThreadPinnedEvent)
NEEDS_CONTINUATIONS(JVM_VirtualThreadStart)
NEEDS_CONTINUATIONS(JVM_VirtualThreadUnmount)

JNIEXPORT void JVM_RegisterContinuationMethods(UNUSED JNIEnv *env, UNUSED jclass class) {
}

/* ---- Scoped values ---- */

/* Without a cache the library searches the bindings at each read. */
JNIEXPORT jobject JVM_ScopedValueCache(UNUSED JNIEnv *env, UNUSED jclass class) {
    return NULL;
}

JNIEXPORT void JVM_SetScopedValueCache(UNUSED JNIEnv *env, UNUSED jclass class,
                                       UNUSED jobject cache) {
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
