/* The natives of Thread, and parking. */
#include <sched.h>

#include "vm/heap/heap.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/native.h"
#include "vm/jdk/thread_object.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/options/run_mode.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/monitor.h"
#include "vm/threads/park.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/status.h"
#include "vm/threads/turn.h"

BUILTIN(this_thread) {
    return (Value){.object = thread->current};
}

JNIEXPORT jobject JVM_CurrentThread(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return jni_local(thread, thread->current);
}

JNIEXPORT void JVM_StartThread(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    if (thread_of(jni_object(object))) {
        throw_new(thread, "java/lang/IllegalThreadStateException", NULL);
    } else {
        thread_start(thread, (Handle)object);
    }
}

/* Only the earlier updates of the library ask; the later ones read the same field themselves. */
JNIEXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return thread_of(jni_object(object)) != NULL;
}

JNIEXPORT void JVM_StopThread(JNIEnv *env, jobject object, jobject exception) {
    ENTER_VM(env);
    Thread *target = thread_of(jni_object(object));
    if (!exception) {
        throw_null_pointer(thread);
    } else if (target == thread) {
        thread->exception = jni_object(exception);
    } else if (target) {
        thread_request_throw(target, jni_object(exception));
        thread_object_interrupt(target);
    } else {
        FIELD(uint8_t, jni_object(object), offsets.Thread_stillborn) = true;
    }
}

JNIEXPORT void JVM_SuspendThread(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    Thread *target = thread_of(jni_object(object));
    if (target) {
        thread_set_suspended_by_program(target, true);
        /* It has stopped by the time that this returns. */
        thread_hold(thread, target);
        thread_release(thread, target);
    }
}

JNIEXPORT void JVM_ResumeThread(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    debug_before_resume(thread, (Handle)object);
    Thread *target = thread_of(jni_object(object));
    if (target) {
        thread_set_suspended_by_program(target, false);
    }
}

/* As on HotSpot by default, a priority never reaches the operating system. */
JNIEXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject object, jint priority) {
    ENTER_VM(env);
    thread_object_set_priority(jni_object(object), priority);
}

JNIEXPORT void JVM_Yield(JNIEnv *env, UNUSED jclass class) {
    if (is_deterministic()) {
        ENTER_VM(env);
        turn_yield(thread);
    } else {
        sched_yield();
    }
}

/* JDK 17 counts in milliseconds, and 21 in nanoseconds. */
JNIEXPORT void JVM_Sleep(JNIEnv *env, UNUSED jclass class, jlong time) {
    ENTER_VM(env);
    thread_sleep(thread, time, jdk_release < 21 ? MILLISECOND : 1);
}

JNIEXPORT void JVM_SleepNanos(JNIEnv *env, UNUSED jclass class, jlong nanoseconds) {
    ENTER_VM(env);
    thread_sleep(thread, nanoseconds, 1);
}

/* The address of the counter from which the library numbers threads. It gives the main thread 1 in
   JDK 21, and 3 in 25. */
JNIEXPORT jlong JVM_GetNextThreadIdOffset(UNUSED JNIEnv *env, UNUSED jclass class) {
    static int64_t next_id;
    if (!next_id) {
        next_id = jdk_release < 25 ? 2 : 4;
    }
    return (jlong)(uintptr_t)&next_id;
}

/* The library has already set the flag. */
JNIEXPORT void JVM_Interrupt(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    Thread *target = thread_of(jni_object(object));
    if (target) {
        thread_unpark(target);
    }
}

static bool holds_lock(Thread *thread, const Object *object) {
    if (!object) {
        throw_null_pointer(thread);
    }
    return object && monitor_is_owned_by(object, thread);
}

JNIEXPORT jboolean JVM_HoldsLock(JNIEnv *env, UNUSED jclass class, jobject object) {
    ENTER_VM(env);
    return holds_lock(thread, jni_object(object));
}

/* Oldest first. */
JNIEXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    Handle first = thread->handle_top;
    thread_list_lock();
    EACH_THREAD (listed) {
        handle_new(thread, thread_is_live(listed) ? listed->object : NULL);
    }
    thread_list_unlock();
    int32_t count = (int32_t)(thread->handle_top - first);
    Object *threads = array_new_of(thread, known.Thread, count);
    for (int32_t i = 0; threads && i < count; i++) {
        array_set(threads, i, first[count - 1 - i]);
    }
    thread->handle_top = first;
    return jni_local(thread, threads);
}

JNIEXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject object, UNUSED jstring name) {
    ENTER_VM(env);
    if (jni_object(object) == thread->object) {
        thread_object_name_native(thread);
    }
}

BUILTIN(park) {
    thread_park(thread, slots[1].i, slots[2].j);
    return NO_VALUE;
}

BUILTIN(unpark) {
    Thread *target = slots[1].object ? thread_of(slots[1].object) : NULL;
    if (target) {
        thread_unpark(target);
    }
    return NO_VALUE;
}
