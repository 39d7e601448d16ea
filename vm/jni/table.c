#include "vm/jni/table.h"
#include "vm/jni/hooks.h"
#include "vm/library/thread_fields.h"

/* The jni.h of the build may be JDK 17's, which lacks these. */
enum { JNI_19 = 0x130000, JNI_20 = 0x140000, JNI_21 = 0x150000, JNI_24 = 0x180000 };
enum { SLOT_IS_VIRTUAL_THREAD = 234, SLOT_STRING_UTF_LENGTH_AS_LONG, SLOT_COUNT };

static union {
    JniTable named;
    void *slots[SLOT_COUNT];
} functions;

static jint get_version(UNUSED JNIEnv *env) {
    return jdk_release < 21 ? JNI_VERSION_10 : jdk_release < 25 ? JNI_21 : JNI_24;
}

bool jni_version_is_supported(jint version) {
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4,
                                    JNI_VERSION_1_6, JNI_VERSION_1_8, JNI_VERSION_9,
                                    JNI_VERSION_10,  JNI_19,          JNI_20,
                                    JNI_21,          JNI_24};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (version == versions[i]) {
            return version <= get_version(NULL);
        }
    }
    return false;
}

static jboolean is_virtual_thread(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return jni_object(object) && thread_object_is_virtual(jni_object(object));
}

static jint get_java_vm(UNUSED JNIEnv *env, JavaVM **vm) {
    *vm = &java_vm;
    return JNI_OK;
}

void jni_initialize(void) {
    JniTable *table = &functions.named;
    functions.slots[SLOT_IS_VIRTUAL_THREAD] = is_virtual_thread;
    functions.slots[SLOT_STRING_UTF_LENGTH_AS_LONG] = jni_string_utf8_length;
    table->GetVersion = get_version;
    table->GetJavaVM = get_java_vm;
    jni_add_references(table);
    jni_add_classes(table);
    jni_add_exceptions(table);
    jni_add_objects(table);
    jni_add_fields(table);
    jni_add_calls(table);
    jni_add_strings(table);
    jni_add_arrays(table);
    jni_add_binding(table);
}

const void *jni_function_table(void) {
    return &functions;
}
