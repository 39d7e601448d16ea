/* JNI's functions on arrays. Elements are copied, except in a critical region, during which the
   thread stays inside and so holds off collections. */
#include <string.h>

#include "vm/core/names.h"
#include "vm/jni/script.h"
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
    SCRIPT(thread, new_object_array, (int64_t)length, component, initial);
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
    SCRIPT(thread, get_element, array, (int64_t)index);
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
    SCRIPT(thread, set_element, array, (int64_t)index, value);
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
    if (count >= 0 && start >= 0 && start <= length - count) {
        return count > 0;
    }
    SCRIPT(thread, miss_array_region, array, (int64_t)start, (int64_t)count);
    if (count < 0) {
        throw_new(thread, error, "Length %d is negative", count);
    } else {
        throw_new(thread, error, "Array region %d..%lld out of bounds for length %d", start,
                  (long long)start + count, length);
    }
    return false;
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
        SCRIPT(thread, write_array, array, (int64_t)start, in,
               (size_t)count << object_class(jni_object(array))->element_shift);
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
        if (is_recording()) {
            script_record_changes(thread, array, ELEMENTS(void, jni_object(array)), copy);
        }
        copy_in(thread, array, 0, array_length(jni_object(array)), copy);
    }
    if (mode != JNI_COMMIT) {
        free(copy);
    }
}

static void *begin_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    ENTER_VM(env);
    thread->critical_depth++;
    if (is_recording()) {
        script_record_pinning(thread, array);
    }
    if (is_copy) {
        *is_copy = false;
    }
    return ELEMENTS(void, jni_object(array));
}

static void end_critical(JNIEnv *env, jarray array, UNUSED void *elements, UNUSED jint mode) {
    ENTER_VM(env);
    if (is_recording()) {
        script_record_release(thread, array);
    }
    thread->critical_depth -= thread->critical_depth > 0;
}

static jarray new_primitive_array(JNIEnv *env, Type type, jsize length) {
    ENTER_JNI(env);
    SCRIPT(thread, new_primitive_array, (int64_t)type, (int64_t)length);
    return LOCAL(array_new_primitive(thread, type, length));
}

#define X(Name, c_type, member, type)                                                           \
    static jarray new_##Name(JNIEnv *env, jsize length) {                                       \
        return new_primitive_array(env, type, length);                                          \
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

/* ---- In a replay ---- */

PERFORM(new_object_array) {
    return RESULT_OF(new_object_array(env, arguments[0].i, ARGUMENT(1), ARGUMENT(2)));
}

PERFORM(new_primitive_array) {
    bool is_primitive = arguments[0].j >= TYPE_BOOLEAN && arguments[0].j <= TYPE_LONG;
    return RESULT_OF(is_primitive ? new_primitive_array(env, (Type)arguments[0].j, arguments[1].i)
                                  : NULL);
}

PERFORM(get_element) {
    return RESULT_OF(get_element(env, ARGUMENT(0), arguments[1].i));
}

PERFORM(set_element) {
    set_element(env, ARGUMENT(0), arguments[1].i, ARGUMENT(2));
    return (Value){0};
}

PERFORM(write_array) {
    jsize count = (jsize)(arguments[3].j >> object_class(*arguments[0].handle)->element_shift);
    write_region(env, ARGUMENT(0), arguments[1].i, count, ARGUMENT(2));
    return (Value){0};
}

PERFORM(miss_array_region) {
    check_region(jni_env_thread(env), ARGUMENT(0), arguments[1].i, arguments[2].i);
    return (Value){0};
}

/* ---- The table ---- */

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
