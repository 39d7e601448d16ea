/* The few of the VM's own natives in which libjava does more than pass its arguments on. */
#include "vm/jdk/exports.h"
#include "vm/jni/table.h"
#include "vm/outside/raw_memory.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

void adapt_do_nothing(void) {
}

/* Or false. */
jlong adapt_zero(void) {
    return 0;
}

jboolean adapt_agree(void) {
    return true;
}

void adapt_halt(UNUSED JNIEnv *env, UNUSED jclass self, jint status) {
    JVM_Halt(status);
}

/* ---- Finding classes ---- */

/* For the caller to free; NULL for null. */
static char *text_of(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string_text(jni_object(string));
}

static char *with_slashes(char *name) {
    for (char *dot = name ? strchr(name, '.') : NULL; dot; dot = strchr(dot, '.')) {
        *dot = '/';
    }
    return name;
}

/* No loader is asked for a name that no class can have. */
static bool is_class_name(const char *name) {
    if (*name == '[' && !descriptor_is_field(name)) {
        return false;
    }
    const char *element = name + strspn(name, "[");
    const char *start = *name == '[' && *element == 'L' ? element + 1 : element;
    size_t length = strcspn(start, ";[");
    bool is_whole = same_text(start + length, start == element ? "" : ";");
    return is_whole && length && *start != '/' && !strstr(start, "//");
}

static void *throw_named(JNIEnv *env, const char *class_name, const char *message) {
    ENTER_VM(env);
    throw_new(thread, class_name, message ? "%s" : NULL, message);
    return NULL;
}

jclass adapt_class_for_name(JNIEnv *env, UNUSED jclass self, jstring string, jboolean initialize,
                            jobject loader, jclass caller) {
    AUTO_FREE char *name = text_of(env, string);
    if (!name) {
        return throw_named(env, "java/lang/NullPointerException", NULL);
    }
    if (strchr(name, '/') || !is_class_name(with_slashes(name))) {
        return throw_named(env, "java/lang/ClassNotFoundException", name);
    }
    return JVM_FindClassFromCaller(env, name, initialize, loader, caller);
}

jclass adapt_find_boot_class(JNIEnv *env, UNUSED jclass self, jstring string) {
    AUTO_FREE char *name = with_slashes(text_of(env, string));
    return name && is_class_name(name) ? JVM_FindClassFromBootLoader(env, name) : NULL;
}

jclass adapt_primitive_class(JNIEnv *env, UNUSED jclass self, jstring string) {
    AUTO_FREE char *name = text_of(env, string);
    return name ? JVM_FindPrimitiveClass(env, name)
                : throw_named(env, "java/lang/NullPointerException", NULL);
}

/* ---- Defining classes. The file is copied, since defining may collect and run Java. ---- */

/* NULL, having thrown, if the array has no such part. */
static jbyte *copy_part(JNIEnv *env, jbyteArray array, jint start, jint length) {
    if (!array || length < 0) {
        return throw_named(env,
                           array ? "java/lang/ArrayIndexOutOfBoundsException"
                                 : "java/lang/NullPointerException",
                           NULL);
    }
    jbyte *file = reallocate(NULL, (size_t)length + 1);
    (*env)->GetByteArrayRegion(env, array, start, length, file);
    if ((*env)->ExceptionCheck(env)) {
        free(file);
        return NULL;
    }
    return file;
}

static jbyte *copy_memory(JNIEnv *env, int64_t address, jint length) {
    ENTER_VM(env);
    return memcpy(reallocate(NULL, (size_t)length + 1), raw_read(address, length), length);
}

static jclass define(JNIEnv *env, jobject loader, jstring name_string, const jbyte *file,
                     jint length, jobject domain, jstring source_string) {
    AUTO_FREE char *name = with_slashes(text_of(env, name_string));
    AUTO_FREE char *source = text_of(env, source_string);
    return JVM_DefineClassWithSource(env, name, loader, file, length, domain, source);
}

jclass adapt_define_from_array(JNIEnv *env, UNUSED jclass self, jobject loader, jstring name,
                               jbyteArray array, jint start, jint length, jobject domain,
                               jstring source) {
    AUTO_FREE jbyte *file = copy_part(env, array, start, length);
    return file ? define(env, loader, name, file, length, domain, source) : NULL;
}

jclass adapt_define_from_buffer(JNIEnv *env, UNUSED jclass self, jobject loader, jstring name,
                                jobject buffer, jint start, jint length, jobject domain,
                                jstring source) {
    int64_t address = (intptr_t)(*env)->GetDirectBufferAddress(env, buffer);
    if (!address || length < 0) {
        return throw_named(env, "java/lang/NullPointerException", NULL);
    }
    AUTO_FREE jbyte *file = copy_memory(env, address + start, length);
    return define(env, loader, name, file, length, domain, source);
}

jclass adapt_define_in_lookup(JNIEnv *env, UNUSED jclass self, UNUSED jobject loader, jclass lookup,
                              jstring name_string, jbyteArray array, jint start, jint length,
                              jobject domain, jboolean initialize, jint flags, jobject class_data) {
    AUTO_FREE jbyte *file = copy_part(env, array, start, length);
    AUTO_FREE char *name = with_slashes(text_of(env, name_string));
    return file ? JVM_LookupDefineClass(env, lookup, name, file, length, domain, initialize, flags,
                                        class_data)
                : NULL;
}

/* ---- java.lang.reflect.Array ---- */

#define X(Name, c_type, member, type)                                                     \
    c_type adapt_get_##Name(JNIEnv *env, UNUSED jclass self, jobject array, jint index) { \
        Value value = {.j = JVM_GetPrimitiveArrayElement(env, array, index, type).j};     \
        return (c_type)value.member;                                                      \
    }                                                                                     \
    void adapt_set_##Name(JNIEnv *env, UNUSED jclass self, jobject array, jint index,     \
                          c_type element) {                                               \
        jvalue value = {.j = 0};                                                          \
        memcpy(&value, &element, sizeof element);                                         \
        JVM_SetPrimitiveArrayElement(env, array, index, value, type);                     \
    }
JNI_PRIMITIVES(X)
#undef X
