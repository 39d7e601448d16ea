/* JNI: calling native methods, and being called by them. */
#pragma once

#include <jni.h>

#include "vm/classfile/class.h"
#include "vm/runtime/thread.h"

/* Filled before the first thread attaches. */
extern struct JNINativeInterface_ jni_functions;
extern JavaVM java_vm;

/* Binds the method on first use and calls it through the gate. Its FRAME_NATIVE is on top, with the
   arguments in `slots`, and a synchronized method has locked. The caller frees the handles. */
Value native_call(Thread *thread, Method *method, Value *slots);
/* Frees what JNI keeps for a thread that is ending, and exits the monitors that it entered. */
void native_release_thread(Thread *thread);
/* At a safepoint, before the class is freed. */
void native_forget_class(Class *class);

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

static inline jobject jni_local(Thread *thread, Object *object) {
    return (jobject)handle_new(thread, object);
}

/* Lets agents transform a class file before it is parsed; `redefined` is NULL at first load.
   Returns a new file for the caller to free, or absent bytes when nothing changed. */
Bytes agents_transform(Thread *thread, Loader *loader, const Symbol *name, Class *redefined,
                       Handle protection_domain, Bytes file);
/* After a class whose file was transformed has been defined, with the file as it first was. */
void agents_on_defined(Thread *thread, Class *class, Bytes original);
