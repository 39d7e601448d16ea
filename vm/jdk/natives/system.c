/* The natives of System and Runtime: copying, time, properties and exit. */
#include <stdio.h>
#include <time.h>

#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/libjava.h"
#include "vm/jdk/native.h"
#include "vm/options/options.h"
#include "vm/outside/outside.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/strings.h"

BUILTIN(copy_array) {
    array_copy(thread, slots[0].object, slots[1].i, slots[2].object, slots[3].i, slots[4].i);
    return NO_VALUE;
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv *env, UNUSED jclass system, jobject source, jint source_start,
                             jobject target, jint target_start, jint count) {
    ENTER_VM(env);
    array_copy(thread, jni_object(source), source_start, jni_object(target), target_start, count);
}

JNIEXPORT jlong JVM_CurrentTimeMillis(UNUSED JNIEnv *env, UNUSED jclass system) {
    return outside_milliseconds();
}

BUILTIN(current_time) {
    return (Value){.j = outside_recorded_milliseconds()};
}

JNIEXPORT jlong JVM_NanoTime(UNUSED JNIEnv *env, UNUSED jclass system) {
    return outside_nano_time();
}

BUILTIN(nano_time) {
    return (Value){.j = outside_recorded_nano_time()};
}

/* Nanoseconds since `epoch_seconds`, or -1 when that is 2^32 seconds away or more. */
JNIEXPORT jlong JVM_GetNanoTimeAdjustment(UNUSED JNIEnv *env, UNUSED jclass vm,
                                          jlong epoch_seconds) {
    struct timespec now = outside_time_of_day();
    int64_t seconds = now.tv_sec - epoch_seconds;
    return seconds > UINT32_MAX || seconds < -(int64_t)UINT32_MAX
               ? -1
               : seconds * 1000000000 + now.tv_nsec;
}

/* The command line is in the locale's encoding, which only libjava knows. */
static jstring platform_string(JNIEnv *env, const char *text) {
    jstring (*convert)(JNIEnv *, const char *) = libjava_find("JNU_NewStringPlatform");
    return convert(env, text);
}

/* libjava's natives that call these are scripted in a recording, so they act through JNI. */

JNIEXPORT jobjectArray JVM_GetProperties(JNIEnv *env) {
    jsize count = (jsize)options.properties.count;
    jobjectArray pairs = jni_new_strings(env, 2 * count + 2);
    for (jsize i = 0; pairs && i < count; i++) {
        (*env)->SetObjectArrayElement(env, pairs, 2 * i,
                                      platform_string(env, options.properties.items[i].key));
        (*env)->SetObjectArrayElement(env, pairs, 2 * i + 1,
                                      platform_string(env, options.properties.items[i].value));
    }
    return pairs;
}

JNIEXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) {
    return (*env)->NewStringUTF(env, P_tmpdir);
}

JNIEXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) {
    size_t count = options.arguments.count;
    jobjectArray array = jni_new_strings(env, count);
    for (size_t i = 0; i < count && jni_put_string(env, array, i, options.arguments.items[i]);
         i++) {
    }
    return array;
}

static void set_property(JNIEnv *env, jobject properties, const char *key, const char *value) {
    jmethodID put = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, properties), "put",
                                        "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    (*env)->CallObjectMethod(env, properties, put, (*env)->NewStringUTF(env, key),
                             (*env)->NewStringUTF(env, value ? value : ""));
}

JNIEXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties) {
    AUTO_FREE char *arguments = options_argument_line();
    set_property(env, properties, "sun.java.command", options_property("sun.java.command"));
    set_property(env, properties, "sun.jvm.flags", "");
    set_property(env, properties, "sun.jvm.args", arguments);
    return properties;
}

JNIEXPORT jboolean JVM_IsPreviewEnabled(void) {
    return options.enable_preview;
}

/* Whoever names the flag knows that agents may be loaded. */
JNIEXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad(void) {
    return options.dynamic_agents && !options_setting("EnableDynamicAgentLoading");
}

JNIEXPORT void JVM_BeforeHalt(void) {
}

JNIEXPORT void JVM_Halt(jint status) {
    vm_exit(gate_open(current_thread), status);
}
