/* What java.lang.Class asks about a class itself. */
#include "vm/classfile/attributes.h"
#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/link/link.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

/* A question that is asked too often to go through JNI. libjava links to the entry point anyway. */
#define CLASS_QUERY(entry, result_type, function)                     \
    JNIEXPORT result_type entry(JNIEnv *env, jclass mirror) {         \
        ENTER_VM(env);                                                \
        return function(jni_class(mirror));                           \
    }                                                                 \
    BUILTIN(query_##function) {                                       \
        return (Value){.i = function(mirror_class(slots[0].object))}; \
    }

static bool class_is_hidden(const Class *class) {
    return class->hidden;
}

static int32_t class_access_flags(const Class *class) {
    if (class_is_primitive(class)) {
        return ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    }
    return class_is_array(class) ? 0 : class->access;
}

CLASS_QUERY(JVM_IsInterface, jboolean, class_is_interface)
CLASS_QUERY(JVM_IsArrayClass, jboolean, class_is_array)
CLASS_QUERY(JVM_IsPrimitiveClass, jboolean, class_is_primitive)
CLASS_QUERY(JVM_IsHiddenClass, jboolean, class_is_hidden)
CLASS_QUERY(JVM_IsRecord, jboolean, class_is_record)
CLASS_QUERY(JVM_GetClassModifiers, jint, class_modifiers)
CLASS_QUERY(JVM_GetClassAccessFlags, jint, class_access_flags)

JNIEXPORT jint JVM_GetClassFileVersion(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const Class *class = jni_class(mirror);
    return (jint)(class->pool ? (unsigned)class->minor_version << 16 | class->major_version
                              : release_class_file_version());
}

BUILTIN(is_instance) {
    Class *class = mirror_class(slots[0].object);
    return (Value){.i = !class_is_primitive(class) && object_is_instance(slots[1].object, class)};
}

BUILTIN(is_assignable_from) {
    if (!slots[1].object) {
        throw_null_pointer(thread);
        return NO_VALUE;
    }
    Class *to = mirror_class(slots[0].object);
    Class *from = mirror_class(slots[1].object);
    bool primitive = class_is_primitive(to) || class_is_primitive(from);
    return (Value){.i = primitive ? from == to : class_is_subtype(from, to)};
}

BUILTIN(get_superclass) {
    const Class *class = mirror_class(slots[0].object);
    return (Value){.object = class_is_interface(class) ? NULL : mirror_or_null(class->super)};
}

Object *class_name_string(Thread *thread, const Class *class) {
    Object *name = object_get(class_mirror(class), offsets.Class_name);
    if (name) {
        return name;
    }
    AUTO_RELEASE Arena arena = {0};
    name = string_new(thread, class_is_primitive(class) ? type_info[class->type].name
                                                        : class_name(&arena, class));
    if (name) {
        name = string_intern(name);
        object_set(class_mirror(class), offsets.Class_name, name);
    }
    return name;
}

JNIEXPORT jstring JVM_InitClassName(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return jni_local(thread, class_name_string(thread, jni_class(mirror)));
}

JNIEXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    const Class *class = jni_class(mirror);
    ClassList interfaces = {class->interfaces, class->interface_count, 0};
    Class *of_arrays[] = {known.Cloneable, known.Serializable};
    if (class_is_array(class)) {
        interfaces = (ClassList){of_arrays, COUNT_OF(of_arrays), 0};
    }
    return jni_local(thread, class_array(thread, interfaces));
}

JNIEXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Handle signers = handle_new(thread, object_get(jni_object(mirror), offsets.Class_signers));
    return signers ? jni_local(thread, heap_clone(thread, signers)) : NULL;
}

JNIEXPORT void JVM_SetClassSigners(JNIEnv *env, jclass mirror, jobjectArray signers) {
    ENTER_VM(env);
    if (jni_class(mirror)->pool) {
        object_set(jni_object(mirror), offsets.Class_signers, jni_object(signers));
    }
}

JNIEXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return jni_local(thread, object_get(jni_object(mirror), offsets.Class_protectionDomain));
}

JNIEXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return jni_local(thread, generic_signature(thread, jni_class(mirror)->attributes));
}

JNIEXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return jni_local(thread, raw_attribute(thread, jni_class(mirror)->attributes, ANNOTATIONS));
}

JNIEXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Attributes attributes = jni_class(mirror)->attributes;
    return jni_local(thread, raw_attribute(thread, attributes, TYPE_ANNOTATIONS));
}

JNIEXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string ? jni_local(thread, string_intern(jni_object(string))) : NULL;
}

BUILTIN(intern) {
    return (Value){.object = string_intern_for_program(&slots[0].object)};
}
