/* JNI: calling native methods, and being called by them. */
#pragma once

#include <jni.h>

#include "vm/jdk/known.h"
#include "vm/runtime/thread.h"

/* Filled before the first thread attaches. */
extern struct JNINativeInterface_ jni_functions;
extern JavaVM java_vm;

/* Binds the method on first use and calls it through the gate. Its FRAME_NATIVE is on top, with the
   arguments in `slots`, and a synchronized method has locked. The caller frees the handles. */
Value native_call(Thread *thread, Method *method, Value *slots);
/* Frees what JNI keeps for a thread that is ending, and exits the monitors that it entered. */
void native_release_thread(Thread *thread);

static inline void gate_close(Thread **thread) {
    thread_leave(*thread, THREAD_NATIVE);
}

static inline Thread *gate_open(Thread *thread) {
    if (LIKELY(!thread->critical_depth)) {
        thread_enter(thread);
    }
    return thread;
}

/* Opens a JNI or JVM_ function: declares `thread`, inside until the function returns. */
#define ENTER_VM(env) \
    UNUSED Thread *thread __attribute__((cleanup(gate_close))) = gate_open((Thread *)(env))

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
