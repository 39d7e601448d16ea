/* java.lang.reflect.Array. The library's type codes are the values of Type. */
#include "vm/heap/heap.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/link/link.h"
#include "vm/runtime/boxes.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/raw_write.h"

enum { MAXIMUM_DIMENSIONS = 255 };

static bool check_array(Thread *thread, const Object *array) {
    if (!array) {
        throw_null_pointer(thread);
    } else if (!class_is_array(object_class(array))) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Argument is not an array");
    }
    return !thread->exception;
}

static bool check_primitive_array(Thread *thread, const Object *array) {
    if (check_array(thread, array) && object_class(array)->element_type == TYPE_REFERENCE) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Argument is not an array of primitive type");
    }
    return !thread->exception;
}

static bool check_index(Thread *thread, const Object *array, int32_t index) {
    if (index < 0 || index >= array_length(array)) {
        throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", NULL);
    }
    return !thread->exception;
}

static bool widen(Thread *thread, Value *value, Type from, Type to) {
    if (!value_widen(value, from, to)) {
        throw_new(thread, ILLEGAL_ARGUMENT, "argument type mismatch");
    }
    return !thread->exception;
}

static Value read_element(const Object *array, int32_t index) {
    const Class *class = object_class(array);
    return object_read(array, array_offset(class, index), class->element_type);
}

/* A reference comes as a handle. */
static void write_element(Thread *thread, Handle array, int32_t index, Value value) {
    const Class *class = object_class(*array);
    RAW_WRITE(thread, array, array_offset(class, index), (size_t)1 << class->element_shift);
    if (class->element_type == TYPE_REFERENCE) {
        value.object = handle_get(value.handle);
    }
    object_write(*array, array_offset(class, index), class->element_type, value);
}

static void write_primitive(Thread *thread, Handle array, int32_t index, Value value, Type type) {
    Type element_type = object_class(*array)->element_type;
    if (check_index(thread, *array, index) && widen(thread, &value, type, element_type)) {
        write_element(thread, array, index, value);
    }
}

static int32_t get_length(Thread *thread, const Object *array) {
    return check_array(thread, array) ? array_length(array) : 0;
}

JNIEXPORT jint JVM_GetArrayLength(JNIEnv *env, jobject array) {
    ENTER_VM(env);
    return get_length(thread, jni_object(array));
}

BUILTIN(length_of_array) {
    return (Value){.i = get_length(thread, slots[0].object)};
}

JNIEXPORT jobject JVM_GetArrayElement(JNIEnv *env, jobject reference, jint index) {
    ENTER_VM(env);
    const Object *array = jni_object(reference);
    if (!check_array(thread, array) || !check_index(thread, array, index)) {
        return NULL;
    }
    Type type = object_class(array)->element_type;
    return jni_local(thread, box_new(thread, type, read_element(array, index)));
}

/* Here and below, a jvalue's small members are the low bytes of a Value's `i`. */
JNIEXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject reference, jint index,
                                              jint type) {
    ENTER_VM(env);
    const Object *array = jni_object(reference);
    Value value = {0};
    if (check_primitive_array(thread, array) && check_index(thread, array, index)) {
        value = read_element(array, index);
        widen(thread, &value, object_class(array)->element_type, (Type)type);
    }
    return (jvalue){.j = value.j};
}

JNIEXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue value,
                                            unsigned char type) {
    ENTER_VM(env);
    if (check_primitive_array(thread, jni_object(array))) {
        write_primitive(thread, (Handle)array, index, value_narrow((Value){.j = value.j}, type),
                        type);
    }
}

JNIEXPORT void JVM_SetArrayElement(JNIEnv *env, jobject reference, jint index, jobject element) {
    ENTER_VM(env);
    Object *array = jni_object(reference);
    Object *object = jni_object(element);
    if (!check_array(thread, array)) {
        return;
    }
    Class *component = object_class(array)->component;
    if (class_is_primitive(component) && !object) {
        throw_new(thread, ILLEGAL_ARGUMENT, NULL);
    } else if (class_is_primitive(component)) {
        Value value = {0};
        Type type = box_open(object, &value);
        write_primitive(thread, (Handle)reference, index, value, type);
    } else if (!check_index(thread, array, index)) {
        return;
    } else if (object && !object_is_instance(object, component)) {
        throw_new(thread, ILLEGAL_ARGUMENT, "array element type mismatch");
    } else {
        write_element(thread, (Handle)reference, index, (Value){.handle = (Handle)element});
    }
}

static Class *add_dimensions(Thread *thread, Class *class, int32_t count) {
    if (class->type == TYPE_VOID || class->dimensions + count > MAXIMUM_DIMENSIONS) {
        throw_new(thread, ILLEGAL_ARGUMENT, NULL);
        return NULL;
    }
    for (int32_t i = 0; class && i < count; i++) {
        class = class_array_of(thread, class);
    }
    return class;
}

static Object *create_array(Thread *thread, const Object *component, int32_t length) {
    if (!component) {
        throw_null_pointer(thread);
        return NULL;
    }
    Class *class = heap_check_length(thread, length)
                       ? add_dimensions(thread, mirror_class(component), 1)
                       : NULL;
    return class ? heap_new_array(thread, class, length) : NULL;
}

JNIEXPORT jobject JVM_NewArray(JNIEnv *env, jclass component, jint length) {
    ENTER_VM(env);
    return jni_local(thread, create_array(thread, jni_object(component), length));
}

BUILTIN(new_reflected_array) {
    return (Value){.object = create_array(thread, slots[0].object, slots[1].i)};
}

JNIEXPORT jobject JVM_NewMultiArray(JNIEnv *env, jclass component, jintArray dimensions) {
    ENTER_VM(env);
    if (!component || !dimensions) {
        throw_null_pointer(thread);
        return NULL;
    }
    int32_t count = array_length(jni_object(dimensions));
    if (count < 1 || count > MAXIMUM_DIMENSIONS) {
        throw_new(thread, ILLEGAL_ARGUMENT, NULL);
        return NULL;
    }
    int32_t lengths[MAXIMUM_DIMENSIONS];
    for (int32_t i = 0; i < count; i++) {
        lengths[i] = ELEMENTS(int32_t, jni_object(dimensions))[i];
        if (!heap_check_length(thread, lengths[i])) {
            return NULL;
        }
    }
    Class *class = add_dimensions(thread, jni_class(component), count);
    return class ? jni_local(thread, heap_new_arrays(thread, class, lengths, count)) : NULL;
}
