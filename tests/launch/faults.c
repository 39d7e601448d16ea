/* The native methods of Crash.java. */
#include <jni.h>
#include <pthread.h>
#include <stdlib.h>

#include "protocol/support/base.h"

static volatile bool bottomless = true;

static __attribute__((noinline)) int descend(int depth) {
    volatile char room[512] = {(char)depth};
    return bottomless ? descend(depth + 1) + room[depth % 2] : 0;
}

JNIEXPORT jint Java_Crash_exhaust(UNUSED JNIEnv *env, UNUSED jclass class) {
    return descend(0);
}

static void *exhaust_attached(void *argument) {
    JavaVM *vm = argument;
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    jclass class = (*env)->FindClass(env, "Crash");
    (*env)->CallStaticIntMethod(env, class,
                                (*env)->GetStaticMethodID(env, class, "exhaust", "()I"));
    return NULL;
}

static void *give_up(UNUSED void *argument) {
    abort();
}

static void run_in_thread(JNIEnv *env, void *(*body)(void *)) {
    JavaVM *vm;
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, body, vm);
    pthread_join(thread, NULL);
}

JNIEXPORT void Java_Crash_inAttachedThread(JNIEnv *env, UNUSED jclass class) {
    run_in_thread(env, exhaust_attached);
}

JNIEXPORT void Java_Crash_inForeignThread(JNIEnv *env, UNUSED jclass class) {
    run_in_thread(env, give_up);
}
