#include "vm/jni/table.h"
#include "vm/jni/hooks.h"

static JniTable functions;

bool jni_version_is_supported(jint version) {
    return version == JNI_VERSION_1_1 || version == JNI_VERSION_1_2 || version == JNI_VERSION_1_4 ||
           version == JNI_VERSION_1_6 || version == JNI_VERSION_1_8 || version == JNI_VERSION_9 ||
           version == JNI_VERSION_10;
}

static jint get_version(UNUSED JNIEnv *env) {
    return JNI_VERSION_10;
}

static jint get_java_vm(UNUSED JNIEnv *env, JavaVM **vm) {
    *vm = &java_vm;
    return JNI_OK;
}

void jni_initialize(void) {
    JniTable *table = &functions;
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
