/* The natives of Callbacks.java. */
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define JNI(function, ...) (*env)->function(env, __VA_ARGS__)

enum { MOST_THREADS = 8, CALLS = 200, TEXT_SIZE = 32, QUIT_STATUS = 7 };

static JavaVM *vm;
static jclass callbacks;

static unsigned noise(void) {
    unsigned number = 0;
    return getrandom(&number, sizeof number, 0) < 0 ? 0 : number;
}

static jstring noisy_text(JNIEnv *env) {
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "%u", noise());
    return JNI(NewStringUTF, text);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loader, void *reserved) {
    JNIEnv *env;
    vm = loader;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    callbacks = JNI(NewGlobalRef, JNI(FindClass, "Callbacks"));
    return reserved ? JNI_ERR : JNI_VERSION_1_8;
}

static void *call_back(void *result) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    jmethodID hear =
        JNI(GetStaticMethodID, callbacks, "hear", "(Ljava/lang/String;D)Ljava/lang/String;");
    jfieldID shared = JNI(GetStaticFieldID, callbacks, "shared", "Ljava/lang/Object;");
    for (int i = 0; i < CALLS; i++) {
        JNI(PushLocalFrame, 2);
        jobject text = JNI(CallStaticObjectMethod, callbacks, hear, noisy_text(env), noise() / 7.0);
        text = JNI(PopLocalFrame, text);
        jweak weak = JNI(NewWeakGlobalRef, text);
        JNI(SetStaticObjectField, callbacks, shared, weak);
        JNI(DeleteWeakGlobalRef, weak);
        JNI(DeleteLocalRef, text);
    }
    (*vm)->DetachCurrentThread(vm);
    return result;
}

JNIEXPORT void Java_Callbacks_runThreads(JNIEnv *env, jclass self, jint count) {
    pthread_t threads[MOST_THREADS];
    JNI(DeleteLocalRef, self);
    for (int i = 0; i < count; i++) {
        pthread_create(&threads[i], NULL, call_back, NULL);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}

JNIEXPORT jstring Java_Callbacks_scribble(JNIEnv *env, jobject self, jintArray copied,
                                          jlongArray pinned, jobject direct) {
    JNI(SetLongField, self, JNI(GetFieldID, callbacks, "field", "J"), noise());

    jint *copy = JNI(GetIntArrayElements, copied, NULL);
    copy[noise() % JNI(GetArrayLength, copied)] = (jint)noise();
    JNI(ReleaseIntArrayElements, copied, copy, 0);

    jsize length = JNI(GetArrayLength, pinned);
    jlong *elements = JNI(GetPrimitiveArrayCritical, pinned, NULL);
    elements[noise() % length] = noise();
    elements[length - 1] = noise();
    JNI(ReleasePrimitiveArrayCritical, pinned, elements, 0);

    char *memory = JNI(GetDirectBufferAddress, direct);
    memory[noise() % JNI(GetDirectBufferCapacity, direct)] = (char)noise();
    return noisy_text(env);
}

/* The innermost call returns a local reference of the outermost. */
JNIEXPORT jobject Java_Callbacks_nest(JNIEnv *env, jclass self, jint depth, jobject outermost) {
    static jobject kept;
    kept = outermost ? outermost : kept;
    jmethodID descend = JNI(GetStaticMethodID, self, "descend", "(I)Ljava/lang/Object;");
    return depth ? JNI(CallStaticObjectMethod, self, descend, depth - 1) : kept;
}

JNIEXPORT void Java_Callbacks_fail(JNIEnv *env, jclass self) {
    JNI(GetMethodID, self, "absent", "()V");
    (*env)->ExceptionDescribe(env);
    JNI(GetByteArrayRegion, JNI(NewByteArray, 1), 1, 1, &(jbyte){0});
    (*env)->ExceptionDescribe(env);
    JNI(ThrowNew, JNI(FindClass, "java/lang/IllegalStateException"), noise() % 2 ? "odd" : "even");
}

/* The last line waits in stdio's buffer until the process ends. */
JNIEXPORT void Java_Callbacks_print(void) {
    fprintf(stderr, "C complains of %u\n", noise());
    printf("C says %u\n", noise());
    fflush(stdout);
    ssize_t (*found)(int, const void *, size_t) = dlsym(RTLD_DEFAULT, "write");
    if (write(STDOUT_FILENO, "imported ", strlen("imported ")) < 0 ||
        found(STDOUT_FILENO, "found\n", strlen("found\n")) < 0) {
        perror("write");
    }
    printf("C has the last word, %u\n", noise());
}

JNIEXPORT void Java_Callbacks_quit(void) {
    printf("C gives up, %u\n", noise());
    exit(QUIT_STATUS);
}
