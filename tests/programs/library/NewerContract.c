#include <jni.h>
#include <pthread.h>

/* The build's jni.h may lack these slots of the function table. */
enum { IS_VIRTUAL_THREAD = 234, STRING_UTF_LENGTH_AS_LONG = 235, VERSION_24 = 0x180000 };

static void *slot(JNIEnv *env, int index) {
    return ((void *const *)*env)[index];
}

JNIEXPORT jint Java_NewerContract_version(JNIEnv *env) {
    return (*env)->GetVersion(env);
}

JNIEXPORT jboolean Java_NewerContract_isVirtual(JNIEnv *env, jclass class, jobject thread) {
    (void)class;
    jboolean (*is_virtual)(JNIEnv *, jobject) = slot(env, IS_VIRTUAL_THREAD);
    return is_virtual(env, thread);
}

JNIEXPORT jlong Java_NewerContract_utfLength(JNIEnv *env, jclass class, jstring text) {
    (void)class;
    if ((*env)->GetVersion(env) < VERSION_24) {
        return -1;
    }
    jlong (*length)(JNIEnv *, jstring) = slot(env, STRING_UTF_LENGTH_AS_LONG);
    return length(env, text);
}

JNIEXPORT jobject Java_NewerContract_buffer(JNIEnv *env) {
    static char bytes[24];
    return (*env)->NewDirectByteBuffer(env, bytes, sizeof bytes);
}

typedef struct Guest {
    JavaVM *vm;
    jclass class;
    jobject answer;
} Guest;

static void *visit(void *argument) {
    Guest *guest = argument;
    JNIEnv *env;
    JavaVMAttachArgs settings = {JNI_VERSION_10, "guest", NULL};
    (*guest->vm)->AttachCurrentThreadAsDaemon(guest->vm, (void **)&env, &settings);
    jmethodID describe =
        (*env)->GetStaticMethodID(env, guest->class, "describe", "()Ljava/lang/String;");
    guest->answer =
        (*env)->NewGlobalRef(env, (*env)->CallStaticObjectMethod(env, guest->class, describe));
    (*guest->vm)->DetachCurrentThread(guest->vm);
    return NULL;
}

JNIEXPORT jobject Java_NewerContract_attachAndDescribe(JNIEnv *env, jclass class) {
    Guest guest = {.class = (*env)->NewGlobalRef(env, class)};
    (*env)->GetJavaVM(env, &guest.vm);
    pthread_t thread;
    pthread_create(&thread, NULL, visit, &guest);
    pthread_join(thread, NULL);
    return guest.answer;
}
