/* The JVMTI functions that concern classes and class paths. */
#include <string.h>

#include "vm/agents/environment.h"
#include "vm/heap/heap.h"
#include "vm/jni/script.h"
#include "vm/library/known.h"
#include "vm/link/boot_path.h"
#include "vm/link/link.h"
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

/* ---- Swapping classes ---- */

/* Retransformation has no use for the files. */
static jvmtiError swap(Thread *thread, const Redefinition *given, size_t count, bool retransforms) {
    AUTO_FREE Class **classes = allocate_zeroed((count + 1) * sizeof *classes);
    for (size_t i = 0; i < count; i++) {
        classes[i] = given[i].class;
        if (!is_modifiable(classes[i])) {
            return JVMTI_ERROR_UNMODIFIABLE_CLASS;
        }
    }
    AUTO_BUFFER Buffer reason = {0};
    return redefinition_errors[retransforms ? agents_retransform(thread, classes, count, &reason)
                                            : agents_redefine(thread, given, count, &reason)];
}

/* A script lists the classes one by one, and then swaps them all. */
static Redefinition stage(Thread *thread, jclass class, Bytes file) {
    SCRIPT(thread, stage_class, class, file.data, (size_t)file.length);
    return (Redefinition){jni_class(class), file};
}

static jvmtiError redefine(UNUSED jvmtiEnv *env, jint count,
                           const jvmtiClassDefinition *definitions) {
    ENTER_VM(jni_env(current_thread));
    AUTO_FREE Redefinition *given = allocate_zeroed((count + 1) * sizeof *given);
    for (jint i = 0; i < count; i++) {
        given[i] = stage(thread, definitions[i].klass,
                         (Bytes){definitions[i].class_bytes, definitions[i].class_byte_count});
    }
    SCRIPT(thread, swap_staged, (int64_t) false);
    return swap(thread, given, count, false);
}

static jvmtiError retransform(UNUSED jvmtiEnv *env, jint count, const jclass *references) {
    ENTER_VM(jni_env(current_thread));
    AUTO_FREE Redefinition *given = allocate_zeroed((count + 1) * sizeof *given);
    for (jint i = 0; i < count; i++) {
        given[i] = stage(thread, references[i], (Bytes){0});
    }
    SCRIPT(thread, swap_staged, (int64_t) true);
    return swap(thread, given, count, true);
}

typedef struct Staging {
    Arena arena;
    VECTOR(Redefinition) given;
} Staging;

static Staging staging; /* no other thread has a turn before the swap takes it */

PERFORM(stage_class) {
    Bytes file = {arena_copy(&staging.arena, ARGUMENT(1), arguments[2].j),
                  (uint32_t)arguments[2].j};
    VECTOR_PUSH_IN(&staging.arena, &staging.given, (Redefinition){jni_class(ARGUMENT(0)), file});
    return (Value){0};
}

PERFORM(swap_staged) {
    Staging taken = staging;
    staging = (Staging){0};
    swap(jni_env_thread(env), taken.given.items, taken.given.count, arguments[0].j);
    arena_release(&taken.arena);
    return (Value){0};
}

/* ---- Listing classes ----

   Which classes exist depends on the collector and the compiler, so a script names each one. Its
   ordinal only tells namesakes apart. */

static const Class *element_of(const Class *class) {
    while (class->component) {
        class = class->component;
    }
    return class;
}

static Table listed; /* in a replay: a name, and a name with an ordinal -> Class */

static uint64_t key_of(const Symbol *name, uint64_t ordinal) {
    return (uintptr_t)name + (ordinal << 44); /* no two names lie that far apart */
}

PERFORM(list_classes) {
    AUTO_RELEASE Arena arena = {0};
    ClassList all = loaders_list_classes(&arena);
    table_free(&listed);
    for (Type type = TYPE_BOOLEAN; type <= TYPE_LONG; type++) {
        VECTOR_PUSH_IN(&arena, &all, primitive_classes[type]);
    }
    VECTOR_EACH (class, &all) {
        table_put(&listed, key_of((*class)->name, 0), *class);
        table_put(&listed, key_of((*class)->name, (*class)->ordinal), *class);
    }
    return (Value){0};
}

PERFORM(listed_class) {
    Thread *thread = jni_env_thread(env);
    const Symbol *name = symbol_of(script_text(arguments[0]));
    Class *class = table_get(&listed, key_of(name, (uint32_t)arguments[1].j));
    class = class ? class : table_get(&listed, key_of(name, 0));
    for (uint8_t dimensions = (uint8_t)arguments[2].j; class && dimensions; dimensions--) {
        class = class_array_of(thread, class);
    }
    return RESULT_OF(class ? jni_local(thread, class_mirror(class)) : NULL);
}

/* Those that `initiator` can find by name, or with NULL all. */
static void list_classes(Thread *thread, Loader *initiator, jint *count, jclass **out) {
    AUTO_RELEASE Arena arena = {0};
    ClassList all = loaders_list_classes(&arena);
    *out = allocate_zeroed((all.count + 1) * sizeof **out);
    *count = 0;
    SCRIPT(thread, list_classes);
    VECTOR_EACH (class, &all) {
        if (!class_is_primitive(*class) &&
            (!initiator || loader_find(initiator, (*class)->name) == *class)) {
            const Class *element = element_of(*class);
            SCRIPT(thread, listed_class, element->name->text, (int64_t)element->ordinal,
                   (int64_t)(*class)->dimensions);
            (*out)[(*count)++] = script_keep(thread, jni_local(thread, class_mirror(*class)));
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

/* ---- The rest ---- */

static jvmtiError measure(UNUSED jvmtiEnv *env, jobject object, jlong *size) {
    ENTER_VM(jni_env(current_thread));
    *size = (jlong)(object_size(jni_object(object)) - birth_size);
    return JVMTI_ERROR_NONE;
}

static jvmtiError find_named_module(UNUSED jvmtiEnv *env, jobject loader, const char *package,
                                    jobject *result) {
    ENTER_VM(jni_env(current_thread));
    SCRIPT(thread, find_named_module, loader, package);
    AUTO_FREE char *member = format_string("%s%sAny", package, *package ? "/" : "");
    const Module *module =
        package_for_class(loader_of(jni_object(loader)), symbol_of(member))->module;
    *result =
        module->name ? script_keep(thread, jni_local(thread, handle_get(module->object))) : NULL;
    return JVMTI_ERROR_NONE;
}

PERFORM(find_named_module) {
    jobject module;
    find_named_module(NULL, script_loader(arguments[0]), script_text(arguments[1]), &module);
    return RESULT_OF(module);
}

static jvmtiError extend_boot_path(UNUSED jvmtiEnv *env, const char *path) {
    if (agents_phase == JVMTI_PHASE_ONLOAD) {
        properties_append_boot_path(path);
        return JVMTI_ERROR_NONE;
    }
    ENTER_VM(jni_env(current_thread));
    return boot_path_append(path) ? JVMTI_ERROR_NONE : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

static jvmtiError append_to_class_path(const char *path) {
    ENTER_VM(jni_env(current_thread));
    SCRIPT(thread, extend_class_path, path);
    HANDLE_SCOPE(thread);
    call_virtual(thread, system_class_loader, "appendToClassPathForInstrumentation",
                 "(Ljava/lang/String;)V", handle_new(thread, string_new(thread, path)));
    bool unsupported = exception_is(thread, "java/lang/NoSuchMethodError");
    if (!exception_take(thread)) {
        return JVMTI_ERROR_NONE;
    }
    return unsupported ? JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED : JVMTI_ERROR_INTERNAL;
}

static jvmtiError extend_class_path(UNUSED jvmtiEnv *env, const char *path) {
    return agents_phase == JVMTI_PHASE_ONLOAD ? JVMTI_ERROR_WRONG_PHASE
                                              : append_to_class_path(path);
}

PERFORM(extend_class_path) {
    append_to_class_path(script_text(arguments[0]));
    return (Value){0};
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
