/* The native half of Lookups.java. */
#include <jni.h>
#include <pthread.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(type, name, ...) \
    JNIEXPORT type Java_Lookups_##name(JNIEnv *env, UNUSED jclass class, ##__VA_ARGS__)
#define UNUSED __attribute__((unused))

typedef struct Text {
    char bytes[256];
} Text;

static Text text_of(JNIEnv *env, jstring string) {
    Text text = {0};
    JNI(GetStringUTFRegion, string, 0, JNI(GetStringLength, string), text.bytes);
    return text;
}

NATIVE(jclass, find, jstring name) {
    return JNI(FindClass, text_of(env, name).bytes);
}

NATIVE(jobject, field, jclass holder, jstring name, jboolean is_static) {
    jfieldID field = (is_static ? (*env)->GetStaticFieldID
                                : (*env)->GetFieldID)(env, holder, text_of(env, name).bytes, "I");
    return field ? JNI(ToReflectedField, holder, field, is_static) : NULL;
}

NATIVE(jobject, method, jclass holder, jstring name, jstring descriptor, jboolean is_static) {
    jmethodID method = (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(
        env, holder, text_of(env, name).bytes, text_of(env, descriptor).bytes);
    return method ? JNI(ToReflectedMethod, holder, method, is_static) : NULL;
}

NATIVE(jobject, allocate, jclass type) {
    return JNI(AllocObject, type);
}

static void *attach_and_leave(void *argument) {
    JavaVM *vm = argument;
    void *env;
    (*vm)->AttachCurrentThread(vm, &env, &(JavaVMAttachArgs){JNI_VERSION_1_8, "guest", NULL});
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(void, attachGuest) {
    JavaVM *vm;
    pthread_t guest;
    JNI(GetJavaVM, &vm);
    pthread_create(&guest, NULL, attach_and_leave, vm);
    pthread_join(guest, NULL);
}
