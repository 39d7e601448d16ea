/* Finding and defining classes for ClassLoader, Class.forName and MethodHandles.Lookup. */
#include <string.h>

#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/library/image.h"
#include "vm/link/access.h"
#include "vm/link/link.h"
#include "vm/link/package_access.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/walker.h"

enum DefinitionFlags {
    DEFINE_NESTMATE = 1,
    DEFINE_HIDDEN = 2,
    DEFINE_STRONG = 4,
    DEFINE_PRIVILEGED = 8,
};

/* Borrowed; NULL for a name that no class file can hold. */
static Symbol *name_argument(const char *name) {
    return name && strlen(name) <= UINT16_MAX ? symbol_borrow(name, strlen(name)) : NULL;
}

JNIEXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize,
                                         jobject loader, jclass caller) {
    ENTER_VM(env);
    AUTO_SYMBOL Symbol *symbol = name_argument(name);
    Loader *asked = loader_of(jni_object(loader));
    Class *class = symbol ? loader_try_load(thread, asked, symbol) : NULL;
    if (class && caller && !package_access_check(thread, jni_class(caller), asked, class)) {
        return NULL;
    }
    if (!class && !thread->exception) {
        throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    }
    jclass result = class_result(thread, class);
    return class && initialize && !class_initialize(thread, class) ? NULL : result;
}

JNIEXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject loader, jstring name) {
    ENTER_VM(env);
    if (!name || string_length(jni_object(name)) > UINT16_MAX) {
        return NULL;
    }
    AUTO_SYMBOL Symbol *symbol = internal_name_of(jni_object(name));
    return class_result(thread, loader_find(loader_of(jni_object(loader)), symbol));
}

JNIEXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name) {
    ENTER_VM(env);
    for (size_t type = 0; type < TYPE_COUNT; type++) {
        if (primitive_classes[type] && same_text(type_info[type].name, name)) {
            return class_result(thread, primitive_classes[type]);
        }
    }
    throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    return NULL;
}

static Class *define(Thread *thread, Definition definition, const char *name) {
    AUTO_SYMBOL Symbol *symbol = definition.name = name_argument(name);
    if (name && !symbol) {
        throw_new(thread, "java/lang/NoClassDefFoundError",
                  "Class name exceeds maximum length of %d: %s", UINT16_MAX, name);
        return NULL;
    }
    return loader_define(thread, &definition);
}

JNIEXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader,
                                           const jbyte *file, jsize length,
                                           jobject protection_domain, const char *source) {
    ENTER_VM(env);
    Definition definition = {
        .loader = loader_of(jni_object(loader)),
        .file = {(const uint8_t *)file, (uint32_t)length},
        .source = source ? source : "__JVM_DefineClass__",
        .protection_domain = (Handle)protection_domain,
    };
    /* The library's loaders hand over the JDK's own classes where they lie. */
    definition.permanent = image_holds(file) && loader_is_permanent(definition.loader);
    return class_result(thread, define(thread, definition, name));
}

/* Each version of a class makes its lambdas' classes anew, so they must be able to die with it. */
static bool is_lambda_of_swapped(Thread *thread, const Class *host) {
    FrameCursor frame;
    bool more = host->redefinitions && frame_first(&frame, thread);
    /* Only the library's own frames lie between the factory and here. */
    for (; more; more = frame_next(&frame)) {
        const Class *caller = frame.method->holder;
        if (caller->loader != &boot_loader) {
            return false;
        }
        if (caller->name == SYMBOL("java/lang/invoke/InnerClassLambdaMetafactory")) {
            return true;
        }
    }
    return false;
}

JNIEXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name,
                                       const jbyte *file, jsize length, jobject protection_domain,
                                       jboolean initialize, int flags, jobject class_data) {
    ENTER_VM(env);
    Class *host = jni_class(lookup);
    Definition definition = {
        .loader = host->loader,
        .file = {(const uint8_t *)file, (uint32_t)length},
        .source = "__JVM_LookupDefineClass__",
        .protection_domain = (Handle)protection_domain,
        .hidden = flags & DEFINE_HIDDEN,
        .strong = flags & DEFINE_STRONG && !is_lambda_of_swapped(thread, host),
        .privileged = flags & DEFINE_PRIVILEGED,
        .nest_host = flags & DEFINE_NESTMATE ? class_nest_host(thread, host) : NULL,
        .class_data = (Handle)class_data,
    };
    Class *class = thread->exception ? NULL : define(thread, definition, name);
    if (!class) {
        return NULL;
    }
    /* This reference is all that keeps a hidden class alive. */
    jclass result = class_result(thread, class);
    return (initialize ? class_initialize : class_link)(thread, class) ? result : NULL;
}

/* (name, bytes, offset, length, loader, protection domain); the library has checked for null. */
BUILTIN(unsafe_define_class) {
    int32_t start = slots[3].i;
    int32_t length = slots[4].i;
    if (start < 0 || start > array_length(slots[2].object) - length) {
        throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", NULL);
        return NO_VALUE;
    }
    AUTO_RELEASE Arena arena = {0};
    Definition definition = {
        .loader = loader_of(slots[5].object),
        .file = {arena_copy(&arena, ELEMENTS(char, slots[2].object) + start, length), length},
        .source = "__JVM_DefineClass__",
        .protection_domain = handle_new(thread, slots[6].object),
    };
    AUTO_SYMBOL Symbol *name = slots[1].object ? internal_name_of(slots[1].object) : NULL;
    return (Value){.object = mirror_or_null(define(thread, definition, name ? name->text : NULL))};
}
