#include <jni.h>
#include <stdint.h>

#define UNUSED __attribute__((unused))

JNIEXPORT jlong JNICALL Java_ManyRoots_hold(JNIEnv *env, UNUSED jclass class, jobject object,
                                            jboolean weakly) {
    return (intptr_t)(weakly ? (*env)->NewWeakGlobalRef(env, object)
                             : (*env)->NewGlobalRef(env, object));
}

JNIEXPORT jobject JNICALL Java_ManyRoots_take(JNIEnv *env, UNUSED jclass class, jlong address,
                                              jboolean weakly) {
    jobject reference = (jobject)(intptr_t)address;
    if ((*env)->GetObjectRefType(env, reference) !=
        (weakly ? JNIWeakGlobalRefType : JNIGlobalRefType)) {
        return NULL;
    }
    jobject object = (*env)->NewLocalRef(env, reference);
    if (weakly) {
        (*env)->DeleteWeakGlobalRef(env, reference);
    } else {
        (*env)->DeleteGlobalRef(env, reference);
    }
    return object;
}
