/* The JVM_ entry points that the VM itself calls, where it takes libjava's place. */
#pragma once

#include <jni.h>

jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name);
jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject loader,
                               jclass caller);
jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name);
jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *file,
                                 jsize length, jobject protection_domain, const char *source);
jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *file,
                             jsize length, jobject protection_domain, jboolean initialize,
                             int flags, jobject class_data);
jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject reference, jint index, jint type);
void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue value,
                                  unsigned char type);
void JVM_Halt(jint status);
