#include "vm/jdk/entry.h"

#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/heap/heap.h"
#include "vm/link/link.h"
#include "vm/link/versions.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

Handle new_instance(Thread *thread, Class *class) {
    return class ? handle_new(thread, heap_new_instance(thread, class)) : NULL;
}

Handle new_array(Thread *thread, Class *component, size_t length) {
    return component ? handle_new(thread, array_new_of(thread, component, (int32_t)length)) : NULL;
}

Object *class_array(Thread *thread, ClassList classes) {
    Object *array = array_new_of(thread, known.Class, (int32_t)classes.count);
    for (size_t i = 0; array && i < classes.count; i++) {
        array_set(array, (int32_t)i, class_mirror(classes.items[i]));
    }
    return array;
}

Object *optional_string(Thread *thread, const Symbol *symbol) {
    return symbol ? string_from_symbol(thread, symbol) : NULL;
}

Symbol *internal_name_of(const Object *string) {
    AUTO_FREE char *text = string_text(string);
    for (char *dot = strchr(text, '.'); dot; dot = strchr(dot, '.')) {
        *dot = '/';
    }
    return symbol_borrow(text, strlen(text));
}

void jni_throw(JNIEnv *env, const char *class_name, const char *format, ...) {
    AUTO_BUFFER Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    jclass class = (*env)->FindClass(env, class_name);
    if (class) {
        (*env)->ThrowNew(env, class, buffer_text(&message));
    }
}

jobjectArray jni_new_strings(JNIEnv *env, size_t count) {
    jclass string = (*env)->FindClass(env, "java/lang/String");
    return string ? (*env)->NewObjectArray(env, (jsize)count, string, NULL) : NULL;
}

bool jni_put_string(JNIEnv *env, jobjectArray array, size_t index, const char *text) {
    jstring string = array ? (*env)->NewStringUTF(env, text) : NULL;
    if (string) {
        (*env)->SetObjectArrayElement(env, array, (jsize)index, string);
    }
    return string;
}

Object *direct_buffer_new(Thread *thread, const void *address, int32_t capacity) {
    if (upcall_exists(UPCALL_NEW_BUFFER_INT_SIZE)) {
        return call_library(thread, UPCALL_NEW_BUFFER_INT_SIZE, (int64_t)address, capacity).object;
    }
    return call_library(thread, UPCALL_NEW_BUFFER_LONG_SIZE, (int64_t)address, (int64_t)capacity)
        .object;
}

void put_property(Thread *thread, Handle properties, const char *key, const char *value) {
    Handle key_string = handle_new(thread, string_new(thread, key));
    Handle value_string = handle_new(thread, string_new(thread, value ? value : ""));
    call_virtual(thread, properties, "put",
                 "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", key_string,
                 value_string);
}

bool append_serialized(Thread *thread, Upcall serializer, Buffer *out) {
    Object *bytes = call_library(thread, serializer).object;
    if (bytes) {
        buffer_append(out, ELEMENTS(char, bytes), array_length(bytes));
    }
    return bytes;
}

bool load_system_module(Thread *thread, const char *name) {
    HANDLE_SCOPE(thread);
    Handle text = handle_new(thread, string_new(thread, name));
    call_library(thread, UPCALL_LOAD_MODULE, text);
    return !thread->exception;
}

Object *instantiate_bare(Thread *thread, Class *class) {
    const char *error = "java/lang/InstantiationException";
    if (class == known.Class) {
        throw_new(thread, "java/lang/IllegalAccessException", "java.lang.Class");
    } else if (class_is_primitive(class)) {
        throw_new(thread, error, NULL);
    } else {
        return class_instantiate(thread, class, error);
    }
    return NULL;
}

Bytes class_attribute_since(const Class *class, const char *name, unsigned major_version) {
    return class->major_version >= major_version ? attribute_find(class->attributes, name)
                                                 : (Bytes){0};
}

static bool has_generics(Attributes attributes) {
    return attributes.list && attributes.pool->holder->major_version >= VERSION_JAVA_5;
}

Object *raw_attribute(Thread *thread, Attributes attributes, const char *name) {
    KEEP_VERSIONS;
    return has_generics(attributes) ? array_from_bytes(thread, attribute_find(attributes, name))
                                    : NULL;
}

Object *generic_signature(Thread *thread, Attributes attributes) {
    KEEP_VERSIONS;
    return has_generics(attributes)
               ? optional_string(thread, attribute_symbol(attributes, "Signature"))
               : NULL;
}
