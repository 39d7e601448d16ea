/* JNI: calling native methods, and being called by them. */
#pragma once

#include <jni.h>

#include "vm/jdk/hooks.h"
#include "vm/library/known.h"
#include "vm/threads/thread.h"

static inline void gate_close(Thread **thread) {
    thread_leave(*thread, THREAD_NATIVE);
}

static inline Thread *gate_open(Thread *thread) {
    if (LIKELY(!thread->critical_depth)) {
        thread_enter(thread);
    }
    return thread;
}

static inline JNIEnv *jni_env(const Thread *thread) {
    return (JNIEnv *)thread->carrier;
}

static inline Thread *jni_env_thread(JNIEnv *env) {
    return ((Carrier *)env)->running;
}

/* Opens a JNI or JVM_ function: declares `thread`, inside until the function returns. */
#define ENTER_VM(env) \
    UNUSED Thread *thread __attribute__((cleanup(gate_close))) = gate_open(jni_env_thread(env))

/* A jobject is a Handle; a jmethodID is a Method and a jfieldID a Field. */
static inline Object *jni_object(jobject reference) {
    return handle_get((Handle)reference);
}

static inline Class *jni_class(jclass mirror) {
    return mirror_class(jni_object(mirror));
}

static inline jobject jni_local(Thread *thread, Object *object) {
    return (jobject)handle_new(thread, object);
}

/* Opens a JNI function that makes handles. They die with it, all but the one from LOCAL. */
#define ENTER_JNI(env) \
    ENTER_VM(env);     \
    HANDLE_SCOPE(thread)
#define LOCAL(object) local_escape(&scope_, object)
