/* Class data sharing, which Vitro does not have. Told so, the library builds everything itself. */
#include <jni.h>

#include "vm/options/options.h"

JNIEXPORT jboolean JVM_IsSharingEnabled(UNUSED JNIEnv *env) {
    return JNI_FALSE;
}

JNIEXPORT jboolean JVM_IsCDSDumpingEnabled(UNUSED JNIEnv *env) {
    return JNI_FALSE;
}

JNIEXPORT jboolean JVM_IsDumpingClassList(UNUSED JNIEnv *env) {
    return JNI_FALSE;
}

/* A bit for each of the three questions above, and their kin. */
JNIEXPORT jint JVM_GetCDSConfigStatus(void) {
    return 0;
}

JNIEXPORT jboolean JVM_NeedsClassInitBarrierForCDS(UNUSED JNIEnv *env, UNUSED jclass class) {
    return JNI_FALSE;
}

/* It decides the order of Set.of and Map.of, which with 0 depends on the time. A seed of chaos must
   repeat that order, or it would not repeat a schedule. */
JNIEXPORT jlong JVM_GetRandomSeedForDumping(void) {
    return options.record_chaos ? (jlong)options.record_seed << 1 | 1 : 0;
}

JNIEXPORT void JVM_InitializeFromArchive(UNUSED JNIEnv *env, UNUSED jclass class) {
}

/* The library calls these only after one of the questions above was answered with yes, or for
   HotSpot's own diagnostic commands. The dynamic linker wants them all the same. */
#define NEEDS_ARCHIVE(name)               \
    JNIEXPORT jobject name(JNIEnv *env) { \
        return refuse(env);               \
    }

static jobject refuse(JNIEnv *env) {
    jclass error = (*env)->FindClass(env, "java/lang/UnsupportedOperationException");
    if (error) {
        (*env)->ThrowNew(env, error, "Vitro has no class data sharing");
    }
    return NULL;
}

NEEDS_ARCHIVE(JVM_DefineArchivedModules)
NEEDS_ARCHIVE(JVM_DumpClassListToFile)
NEEDS_ARCHIVE(JVM_DumpDynamicArchive)
NEEDS_ARCHIVE(JVM_LogLambdaFormInvoker)
NEEDS_ARCHIVE(JVM_LookupLambdaProxyClassFromArchive)
NEEDS_ARCHIVE(JVM_RegisterLambdaProxyClassForArchiving)
