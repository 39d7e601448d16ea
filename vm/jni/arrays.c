/* JNI's functions on arrays. Elements are copied, except in a critical region, during which the
   thread stays inside and so holds off collections. */
#include <string.h>

#include "vm/core/names.h"
#include "vm/jni/table.h"
#include "vm/link/link.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/raw_write.h"

static jsize length_of(JNIEnv *env, jarray array) {
    ENTER_VM(env);
    return array_length(jni_object(array));
}

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial) {
    ENTER_JNI(env);
    Class *class = jni_class(component);
    Object *array = class_initialize(thread, class) ? array_new_of(thread, class, length) : NULL;
    for (jsize i = 0; array && initial && i < length; i++) {
        array_set(array, i, jni_object(initial));
    }
    return LOCAL(array);
}

static bool check_index(Thread *thread, jarray array, jsize index) {
    int32_t length = array_length(jni_object(array));
    if (index < 0 || index >= length) {
        throw_array_index(thread, index, length);
        return false;
    }
    return true;
}

static jobject get_element(JNIEnv *env, jobjectArray array, jsize index) {
    ENTER_JNI(env);
    return check_index(thread, array, index) ? LOCAL(array_get(jni_object(array), index)) : NULL;
}

static void throw_mismatch(Thread *thread, const Class *array, jsize index, const Class *value) {
    AUTO_RELEASE Arena arena = {0};
    AUTO_BUFFER Buffer place = {0};
    const Class *element = array;
    for (; element->component; element = element->component) {
        buffer_format(&place, element == array ? "[%d]" : "[]", index);
    }
    throw_new(thread, "java/lang/ArrayStoreException", "type mismatch: can not store %s to %s%s",
              class_name(&arena, value), class_name(&arena, element), buffer_text(&place));
}

static void set_element(JNIEnv *env, jobjectArray array, jsize index, jobject value) {
    ENTER_JNI(env);
    if (!check_index(thread, array, index)) {
        return;
    }
    const Class *class = object_class(jni_object(array));
    if (jni_object(value) && !object_is_instance(jni_object(value), class->component)) {
        throw_mismatch(thread, class, index, object_class(jni_object(value)));
        return;
    }
    RAW_WRITE(thread, (Handle)array, array_offset(class, index), sizeof(Reference));
    array_set(jni_object(array), index, jni_object(value));
}

static bool check_region(Thread *thread, jarray array, jsize start, jsize count) {
    const char *error = "java/lang/ArrayIndexOutOfBoundsException";
    int32_t length = array_length(jni_object(array));
    if (count < 0) {
        throw_new(thread, error, "Length %d is negative", count);
        return false;
    }
    if (start < 0 || start > length - count) {
        throw_new(thread, error, "Array region %d..%lld out of bounds for length %d", start,
                  (long long)start + count, length);
        return false;
    }
    return count > 0;
}

static void copy_out(const Object *array, jsize start, jsize count, void *out) {
    const Class *class = object_class(array);
    memcpy(out, (const char *)array + array_offset(class, start),
           (size_t)count << class->element_shift);
}

static void copy_in(Thread *thread, jarray array, jsize start, jsize count, const void *in) {
    const Class *class = object_class(jni_object(array));
    size_t offset = array_offset(class, start);
    size_t size = (size_t)count << class->element_shift;
    RAW_WRITE(thread, (Handle)array, offset, size);
    memcpy((char *)jni_object(array) + offset, in, size);
}

static void read_region(JNIEnv *env, jarray array, jsize start, jsize count, void *out) {
    ENTER_JNI(env);
    if (check_region(thread, array, start, count)) {
        copy_out(jni_object(array), start, count, out);
    }
}

static void write_region(JNIEnv *env, jarray array, jsize start, jsize count, const void *in) {
    ENTER_JNI(env);
    if (check_region(thread, array, start, count)) {
        copy_in(thread, array, start, count, in);
    }
}

static void *copy_elements(JNIEnv *env, jarray reference, jboolean *is_copy) {
    ENTER_VM(env);
    const Object *array = jni_object(reference);
    void *copy = malloc(((size_t)array_length(array) << object_class(array)->element_shift) + 1);
    if (copy) {
        copy_out(array, 0, array_length(array), copy);
    }
    if (is_copy) {
        *is_copy = true;
    }
    return copy;
}

static void release_elements(JNIEnv *env, jarray array, void *copy, jint mode) {
    if (mode != JNI_ABORT) {
        ENTER_JNI(env);
        copy_in(thread, array, 0, array_length(jni_object(array)), copy);
    }
    if (mode != JNI_COMMIT) {
        free(copy);
    }
}

static void *begin_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    ENTER_VM(env);
    thread->critical_depth++;
    if (is_copy) {
        *is_copy = false;
    }
    return ELEMENTS(void, jni_object(array));
}

static void end_critical(JNIEnv *env, UNUSED jarray array, UNUSED void *elements,
                         UNUSED jint mode) {
    ENTER_VM(env);
    thread->critical_depth -= thread->critical_depth > 0;
}

#define X(Name, c_type, member, type)                                                           \
    static jarray new_##Name(JNIEnv *env, jsize length) {                                       \
        ENTER_JNI(env);                                                                         \
        return LOCAL(array_new_primitive(thread, type, length));                                \
    }                                                                                           \
    static c_type *copy_##Name(JNIEnv *env, jarray array, jboolean *is_copy) {                  \
        return copy_elements(env, array, is_copy);                                              \
    }                                                                                           \
    static void release_##Name(JNIEnv *env, jarray array, c_type *copy, jint mode) {            \
        release_elements(env, array, copy, mode);                                               \
    }                                                                                           \
    static void read_##Name(JNIEnv *env, jarray array, jsize start, jsize count, c_type *out) { \
        read_region(env, array, start, count, out);                                             \
    }                                                                                           \
    static void write_##Name(JNIEnv *env, jarray array, jsize start, jsize count,               \
                             const c_type *in) {                                                \
        write_region(env, array, start, count, in);                                             \
    }
JNI_PRIMITIVES(X)
#undef X

void jni_add_arrays(JniTable *table) {
    table->GetArrayLength = length_of;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_element;
    table->SetObjectArrayElement = set_element;
    table->GetPrimitiveArrayCritical = begin_critical;
    table->ReleasePrimitiveArrayCritical = end_critical;
#define X(Name, ...)                                      \
    table->New##Name##Array = new_##Name;                 \
    table->Get##Name##ArrayElements = copy_##Name;        \
    table->Release##Name##ArrayElements = release_##Name; \
    table->Get##Name##ArrayRegion = read_##Name;          \
    table->Set##Name##ArrayRegion = write_##Name;
    JNI_PRIMITIVES(X)
#undef X
}
