/* The native half of Pinning.java. */
#include <jni.h>

JNIEXPORT void Java_Pinning_fill(JNIEnv *env, jclass class, jintArray array, jint garbage) {
    jmethodID collect = (*env)->GetStaticMethodID(env, class, "collect", "()V");
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    elements[0] = 1;
    for (jint i = 0; i < garbage; i++) {
        (*env)->DeleteLocalRef(env, (*env)->NewByteArray(env, 1024));
    }
    elements[1] = 2;
    (*env)->CallStaticVoidMethod(env, class, collect);
    elements[2] = 3;
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}
