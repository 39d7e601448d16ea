/* JNI's functions on classes, and the ids of their members. */
#include <string.h>

#include "vm/core/names.h"
#include "vm/jdk/reflection.h"
#include "vm/jni/script.h"
#include "vm/library/fields.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/threads/walker.h"

/* The loader of the native method's class. In JNI_OnLoad it is that of the class that asked for
   the library, and with no Java frame at all it is the system loader. */
static Loader *calling_loader(Thread *thread) {
    FrameCursor top;
    if (!frame_first(&top, thread)) {
        return loader_of(handle_get(system_class_loader));
    }
    Class *caller = top.method->holder;
    if (caller->loader == &boot_loader &&
        caller->name == SYMBOL("jdk/internal/loader/NativeLibraries")) {
        Object *asker = call_library(thread, UPCALL_LIBRARY_LOADING_CLASS).object;
        caller = asker ? mirror_class(asker) : caller;
    }
    return caller->loader;
}

static bool check_name(Thread *thread, const char *name) {
    if (!name || strlen(name) > UINT16_MAX) {
        throw_new(thread, "java/lang/NoClassDefFoundError", "%s",
                  name ? "Class name exceeds maximum length of 65535" : "No class name given");
        return false;
    }
    return true;
}

/* HotSpot takes "La/B;" for "a/B", and libraries have come to rely on that. */
static Symbol *class_name_in(const char *text) {
    size_t length = strlen(text);
    return length >= 2 && text[0] == 'L' && text[length - 1] == ';'
               ? symbol_intern(text + 1, length - 2)
               : symbol_of(text);
}

static jclass find_class(JNIEnv *env, const char *name) {
    ENTER_JNI(env);
    SCRIPT(thread, find_class, name);
    if (!check_name(thread, name)) {
        return NULL;
    }
    /* Native code often looks up an exception class while another exception is pending. */
    Handle pending = handle_new(thread, exception_take(thread));
    Class *class = loader_load(thread, calling_loader(thread), class_name_in(name));
    if (!class || !class_initialize(thread, class)) {
        return NULL;
    }
    thread->exception = thread->noticed_exception = handle_get(pending);
    return LOCAL(class_mirror(class));
}

/* The launcher uses this beside JNI's functions, so it is an action too. */
JNIEXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name) {
    ENTER_JNI(env);
    SCRIPT(thread, find_boot_class, name);
    bool may_exist = name && strlen(name) <= UINT16_MAX;
    AUTO_SYMBOL Symbol *symbol = may_exist ? symbol_borrow(name, strlen(name)) : NULL;
    Class *class = symbol ? loader_try_load(thread, &boot_loader, symbol) : NULL;
    return class ? LOCAL(class_mirror(class)) : NULL;
}

static jclass define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                           jsize length) {
    ENTER_JNI(env);
    SCRIPT(thread, define_class, name, loader, bytes, (size_t)LARGER(length, 0));
    if (name && !check_name(thread, name)) {
        return NULL;
    }
    Definition definition = {
        .loader = loader_of(jni_object(loader)),
        .name = name ? symbol_of(name) : NULL,
        .file = {(const uint8_t *)bytes, LARGER(length, 0)},
        .source = "JNI",
    };
    Class *class = loader_define(thread, &definition);
    return class ? LOCAL(class_mirror(class)) : NULL;
}

static jclass superclass(JNIEnv *env, jclass reference) {
    ENTER_JNI(env);
    SCRIPT(thread, superclass, reference);
    const Class *class = jni_class(reference);
    return class->super && !class_is_interface(class) ? LOCAL(class_mirror(class->super)) : NULL;
}

static jboolean is_assignable(JNIEnv *env, jclass from, jclass to) {
    ENTER_VM(env);
    Class *class = jni_class(from);
    Class *target = jni_class(to);
    if (class_is_primitive(class) || class_is_primitive(target)) {
        return class == target;
    }
    return class_is_subtype(class, target);
}

static jobject module_of(JNIEnv *env, jclass reference) {
    ENTER_JNI(env);
    SCRIPT(thread, module_of, reference);
    Object *mirror = jni_object(reference);
    if (!mirror) {
        throw_new(thread, "java/lang/NullPointerException", "class is null");
        return NULL;
    }
    if (object_class(mirror) != known.Class) {
        throw_new(thread, "java/lang/IllegalArgumentException", "Invalid class");
        return NULL;
    }
    return LOCAL(mirror_module(mirror));
}

static jmethodID find_method(JNIEnv *env, jclass reference, const char *name,
                             const char *descriptor, bool is_static) {
    ENTER_JNI(env);
    SCRIPT(thread, find_method, reference, name, descriptor, (int64_t)is_static);
    Class *class = jni_class(reference);
    if (!class_is_primitive(class) && !class_initialize(thread, class)) {
        return NULL;
    }
    name = name ? name : "<init>";
    Symbol *symbol = symbol_of(name);
    Method *method = *name == '<' ? class_declared_method(class, symbol, symbol_of(descriptor))
                                  : class_find_method(class, symbol, symbol_of(descriptor));
    if (method && method_is_static(method) == is_static) {
        return script_keep_member(thread, method);
    }
    AUTO_BUFFER Buffer owner = {0};
    class_append_descriptor(&owner, class);
    throw_new(thread, "java/lang/NoSuchMethodError", "%s%s.%s%s", is_static ? "static " : "",
              buffer_text(&owner), name, descriptor);
    return NULL;
}

static jmethodID instance_method(JNIEnv *env, jclass class, const char *name,
                                 const char *descriptor) {
    return find_method(env, class, name, descriptor, false);
}

static jmethodID static_method(JNIEnv *env, jclass class, const char *name,
                               const char *descriptor) {
    return find_method(env, class, name, descriptor, true);
}

/* Unlike resolution, this looks past a namesake of the other kind. */
static Field *search_field(Class *class, const Symbol *name, const Symbol *descriptor,
                           bool is_static) {
    for (; class; class = class->super) {
        Field *field = class_find_field(class, name, descriptor);
        if (!field || field_is_static(field) == is_static) {
            return field;
        }
        for (unsigned i = 0; is_static && i < class->interface_count; i++) {
            field = class_find_field(class->interfaces[i], name, descriptor);
            if (field) {
                return field;
            }
        }
    }
    return NULL;
}

static jfieldID find_field(JNIEnv *env, jclass reference, const char *name, const char *descriptor,
                           bool is_static) {
    ENTER_JNI(env);
    SCRIPT(thread, find_field, reference, name, descriptor, (int64_t)is_static);
    Class *class = jni_class(reference);
    if (!class_is_primitive(class) && !class_initialize(thread, class)) {
        return NULL;
    }
    Field *field = search_field(class, symbol_of(name), symbol_of(descriptor), is_static);
    if (field) {
        return script_keep_member(thread, field);
    }
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/NoSuchFieldError", "%s",
              is_static
                  ? name
                  : arena_format(&arena, "%s.%s %s", class_name(&arena, class), name, descriptor));
    return NULL;
}

static jfieldID instance_field(JNIEnv *env, jclass class, const char *name,
                               const char *descriptor) {
    return find_field(env, class, name, descriptor, false);
}

static jfieldID static_field(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_field(env, class, name, descriptor, true);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject reflected) {
    ENTER_JNI(env);
    SCRIPT(thread, from_reflected_method, reflected);
    Method *method = reflected_method(jni_object(reflected));
    return class_initialize(thread, method->holder) ? script_keep_member(thread, method) : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected) {
    ENTER_JNI(env);
    SCRIPT(thread, from_reflected_field, reflected);
    Field *field = reflected_field(jni_object(reflected));
    return class_initialize(thread, field->holder) ? script_keep_member(thread, field) : NULL;
}

static jobject to_reflected_method(JNIEnv *env, UNUSED jclass class, jmethodID method,
                                   UNUSED jboolean is_static) {
    ENTER_JNI(env);
    SCRIPT(thread, to_reflected_method, method);
    return LOCAL(reflect_method(thread, (Method *)method));
}

static jobject to_reflected_field(JNIEnv *env, UNUSED jclass class, jfieldID field,
                                  UNUSED jboolean is_static) {
    ENTER_JNI(env);
    SCRIPT(thread, to_reflected_field, field);
    return LOCAL(reflect_field(thread, (Field *)field));
}

/* ---- In a replay ---- */

PERFORM(find_class) {
    return RESULT_OF(find_class(env, ARGUMENT(0)));
}

PERFORM(find_boot_class) {
    return RESULT_OF(JVM_FindClassFromBootLoader(env, ARGUMENT(0)));
}

PERFORM(define_class) {
    return RESULT_OF(
        define_class(env, ARGUMENT(0), script_loader(arguments[1]), ARGUMENT(2), arguments[3].i));
}

PERFORM(superclass) {
    return RESULT_OF(superclass(env, ARGUMENT(0)));
}

PERFORM(module_of) {
    return RESULT_OF(module_of(env, ARGUMENT(0)));
}

PERFORM(find_method) {
    return RESULT_OF(
        find_method(env, ARGUMENT(0), ARGUMENT(1), script_text(arguments[2]), arguments[3].j));
}

PERFORM(find_field) {
    return RESULT_OF(find_field(env, ARGUMENT(0), script_text(arguments[1]),
                                script_text(arguments[2]), arguments[3].j));
}

PERFORM(from_reflected_method) {
    return RESULT_OF(
        from_reflected_method(env, script_instance(arguments[0], "java/lang/reflect/Executable")));
}

PERFORM(from_reflected_field) {
    return RESULT_OF(
        from_reflected_field(env, script_instance(arguments[0], "java/lang/reflect/Field")));
}

PERFORM(to_reflected_method) {
    return RESULT_OF(to_reflected_method(env, NULL, ARGUMENT(0), false));
}

PERFORM(to_reflected_field) {
    return RESULT_OF(to_reflected_field(env, NULL, ARGUMENT(0), false));
}

/* ---- The table ---- */

void jni_add_classes(JniTable *table) {
    table->FindClass = find_class;
    table->DefineClass = define_class;
    table->GetSuperclass = superclass;
    table->IsAssignableFrom = is_assignable;
    table->GetModule = module_of;
    table->GetMethodID = instance_method;
    table->GetStaticMethodID = static_method;
    table->GetFieldID = instance_field;
    table->GetStaticFieldID = static_field;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
}
