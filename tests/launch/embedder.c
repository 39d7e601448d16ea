/* A program that embeds the VM, and runs Report in it. */
#include <jni.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    JavaVMOption option = {arguments[count - 1], NULL};
    JavaVMInitArgs settings = {JNI_VERSION_10, 1, &option, JNI_FALSE};
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **)&env, &settings) != JNI_OK) {
        return EXIT_FAILURE;
    }
    jclass report = (*env)->FindClass(env, "Report");
    jmethodID entry = (*env)->GetStaticMethodID(env, report, "main", "([Ljava/lang/String;)V");
    jstring question = (*env)->NewStringUTF(env, "java.vm.vendor");
    jobject questions =
        (*env)->NewObjectArray(env, 1, (*env)->GetObjectClass(env, question), question);
    (*env)->CallStaticVoidMethod(env, report, entry, questions);
    jsize vms;
    JNI_GetCreatedJavaVMs(&vm, 1, &vms);
    return vms == 1 && (*vm)->DestroyJavaVM(vm) == JNI_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
