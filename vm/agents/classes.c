/* The JVMTI functions that concern classes and class paths. */
#include <string.h>

#include "vm/agents/environment.h"
#include "vm/heap/heap.h"
#include "vm/library/known.h"
#include "vm/link/boot_path.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/options/properties.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

static const jvmtiError redefinition_errors[] = {
    [REDEFINE_DONE] = JVMTI_ERROR_NONE,
    [REDEFINE_UNMODIFIABLE] = JVMTI_ERROR_UNMODIFIABLE_CLASS,
    [REDEFINE_BAD_FORMAT] = JVMTI_ERROR_INVALID_CLASS_FORMAT,
    [REDEFINE_BAD_VERSION] = JVMTI_ERROR_UNSUPPORTED_VERSION,
    [REDEFINE_FAILS_VERIFICATION] = JVMTI_ERROR_FAILS_VERIFICATION,
    [REDEFINE_WRONG_NAME] = JVMTI_ERROR_NAMES_DONT_MATCH,
    [REDEFINE_HIERARCHY_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED,
    [REDEFINE_FIELDS_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED,
    [REDEFINE_METHOD_ADDED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED,
    [REDEFINE_LAMBDAS_RENUMBERED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED,
    [REDEFINE_CLASS_MODIFIERS_CHANGED] =
        JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED,
    [REDEFINE_METHOD_MODIFIERS_CHANGED] =
        JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED,
    [REDEFINE_CLASS_ATTRIBUTE_CHANGED] =
        JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED,
};

static bool is_modifiable(const Class *class) {
    return !class_is_primitive(class) && !class_is_array(class) && !class->hidden;
}

static jvmtiError ask_modifiable(UNUSED jvmtiEnv *env, jclass class, jboolean *answer) {
    ENTER_VM(jni_env(current_thread));
    *answer = is_modifiable(jni_class(class));
    return JVMTI_ERROR_NONE;
}

static jvmtiError redefine(UNUSED jvmtiEnv *env, jint count,
                           const jvmtiClassDefinition *definitions) {
    ENTER_VM(jni_env(current_thread));
    AUTO_FREE Redefinition *redefinitions = allocate_zeroed((count + 1) * sizeof *redefinitions);
    for (jint i = 0; i < count; i++) {
        redefinitions[i] = (Redefinition){
            jni_class(definitions[i].klass),
            {definitions[i].class_bytes, definitions[i].class_byte_count},
        };
        if (!is_modifiable(redefinitions[i].class)) {
            return JVMTI_ERROR_UNMODIFIABLE_CLASS;
        }
    }
    AUTO_BUFFER Buffer reason = {0};
    return redefinition_errors[agents_redefine(thread, redefinitions, count, &reason)];
}

static jvmtiError retransform(UNUSED jvmtiEnv *env, jint count, const jclass *references) {
    ENTER_VM(jni_env(current_thread));
    AUTO_FREE Class **classes = allocate_zeroed((count + 1) * sizeof *classes);
    for (jint i = 0; i < count; i++) {
        classes[i] = jni_class(references[i]);
        if (!is_modifiable(classes[i])) {
            return JVMTI_ERROR_UNMODIFIABLE_CLASS;
        }
    }
    AUTO_BUFFER Buffer reason = {0};
    return redefinition_errors[agents_retransform(thread, classes, count, &reason)];
}

/* Those that `initiator` can find by name, or with NULL all. */
static void list_classes(Thread *thread, Loader *initiator, jint *count, jclass **out) {
    AUTO_RELEASE Arena arena = {0};
    ClassList all = loaders_list_classes(&arena);
    *out = allocate_zeroed((all.count + 1) * sizeof **out);
    *count = 0;
    VECTOR_EACH (class, &all) {
        if (!class_is_primitive(*class) &&
            (!initiator || loader_find(initiator, (*class)->name) == *class)) {
            (*out)[(*count)++] = jni_local(thread, class_mirror(*class));
        }
    }
}

static jvmtiError list_loaded(UNUSED jvmtiEnv *env, jint *count, jclass **classes) {
    ENTER_VM(jni_env(current_thread));
    list_classes(thread, NULL, count, classes);
    return JVMTI_ERROR_NONE;
}

static jvmtiError list_initiated(UNUSED jvmtiEnv *env, jobject loader, jint *count,
                                 jclass **classes) {
    ENTER_VM(jni_env(current_thread));
    list_classes(thread, loader_of(jni_object(loader)), count, classes);
    return JVMTI_ERROR_NONE;
}

static jvmtiError measure(UNUSED jvmtiEnv *env, jobject object, jlong *size) {
    ENTER_VM(jni_env(current_thread));
    *size = (jlong)(object_size(jni_object(object)) - birth_size);
    return JVMTI_ERROR_NONE;
}

static jvmtiError find_named_module(UNUSED jvmtiEnv *env, jobject loader, const char *package,
                                    jobject *result) {
    ENTER_VM(jni_env(current_thread));
    AUTO_FREE char *member = format_string("%s%sAny", package, *package ? "/" : "");
    const Module *module =
        package_for_class(loader_of(jni_object(loader)), symbol_of(member))->module;
    *result = module->name ? jni_local(thread, handle_get(module->object)) : NULL;
    return JVMTI_ERROR_NONE;
}

static jvmtiError extend_boot_path(UNUSED jvmtiEnv *env, const char *path) {
    if (agents_phase == JVMTI_PHASE_ONLOAD) {
        properties_append_boot_path(path);
        return JVMTI_ERROR_NONE;
    }
    ENTER_VM(jni_env(current_thread));
    return boot_path_append(path) ? JVMTI_ERROR_NONE : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

static jvmtiError extend_class_path(UNUSED jvmtiEnv *env, const char *path) {
    if (agents_phase == JVMTI_PHASE_ONLOAD) {
        return JVMTI_ERROR_WRONG_PHASE;
    }
    ENTER_VM(jni_env(current_thread));
    HANDLE_SCOPE(thread);
    call_virtual(thread, system_class_loader, "appendToClassPathForInstrumentation",
                 "(Ljava/lang/String;)V", handle_new(thread, string_new(thread, path)));
    bool unsupported = exception_is(thread, "java/lang/NoSuchMethodError");
    if (!exception_take(thread)) {
        return JVMTI_ERROR_NONE;
    }
    return unsupported ? JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED : JVMTI_ERROR_INTERNAL;
}

void jvmti_add_class_functions(struct jvmtiInterface_1_ *table) {
    table->IsModifiableClass = ask_modifiable;
    table->RedefineClasses = redefine;
    table->RetransformClasses = retransform;
    table->GetLoadedClasses = list_loaded;
    table->GetClassLoaderClasses = list_initiated;
    table->GetObjectSize = measure;
    table->GetNamedModule = find_named_module;
    table->AddToBootstrapClassLoaderSearch = extend_boot_path;
    table->AddToSystemClassLoaderSearch = extend_class_path;
}
