/* A program that embeds the VM, and runs Report in it. With a second argument it then
   calls System.exit. */
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>

static void on_java_exit(jint status) {
    printf("exit %d\n", status);
    exit(EXIT_SUCCESS);
}

int main(int count, char **arguments) {
    JavaVMOption options[] = {{arguments[1], NULL}, {"exit", on_java_exit}};
    JavaVMInitArgs settings = {JNI_VERSION_10, 2, options, JNI_FALSE};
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
    if (count > 2) {
        jclass system = (*env)->FindClass(env, "java/lang/System");
        jmethodID leave = (*env)->GetStaticMethodID(env, system, "exit", "(I)V");
        (*env)->CallStaticVoidMethod(env, system, leave, 7);
    }
    jsize vms;
    JNI_GetCreatedJavaVMs(&vm, 1, &vms);
    return vms == 1 && (*vm)->DestroyJavaVM(vm) == JNI_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
