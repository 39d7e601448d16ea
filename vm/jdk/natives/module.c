/* The library tells the VM about modules, and asks about the boot loader's packages. It has
   checked its arguments, except against what only the VM knows. */
#include <string.h>

#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/host/mutex.h"
#include "vm/jdk/entry.h"
#include "vm/link/boot_path.h"
#include "vm/link/module.h"
#include "vm/link/whereabouts.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

static Loader *loader_of_module(const Object *object) {
    return loader_of(object_get(object, offsets.Module_loader));
}

/* NULL for null. */
static Module *module_argument(jobject reference) {
    const Object *object = jni_object(reference);
    if (!object) {
        return NULL;
    }
    Module *named = FIELD(Module *, object, offsets.Module_module);
    return named ? named : module_unnamed(loader_of_module(object));
}

static void release_names(ModuleDefinition *definition) {
    symbol_release(definition->name);
    symbol_release(definition->version);
    symbol_release(definition->location);
    VECTOR_EACH (name, &definition->packages) {
        symbol_release(*name);
    }
    VECTOR_FREE(&definition->packages);
}

/* The object lives as long as its loader, which holds a chain of its modules. */
static void attach_object(Module *module, Object *object) {
    static Mutex chain_lock = MUTEX(MODULE_CHAIN);
    heap_set_root(module->object, object);
    FIELD(Module *, object, offsets.Module_module) = module;
    Object *loader = handle_get(module->loader->object);
    if (!loader) {
        heap_new_global(object);
        return;
    }
    mutex_lock(&chain_lock);
    object_set(object, offsets.Module_next, object_get(loader, offsets.ClassLoader_modules));
    object_set(loader, offsets.ClassLoader_modules, object);
    mutex_unlock(&chain_lock);
}

static void set_module_of_mirror(const Class *class) {
    object_set(class_mirror(class), offsets.Class_module, *class_module(class)->object);
}

/* The first classes are loaded before java.base has an object. */
static void complete_early_mirrors(void) {
    AUTO_RELEASE Arena arena = {0};
    ClassList classes = loaders_list_classes(&arena);
    VECTOR_EACH (class, &classes) {
        set_module_of_mirror(*class);
    }
    for (size_t type = 0; type < TYPE_COUNT; type++) {
        if (primitive_classes[type]) {
            set_module_of_mirror(primitive_classes[type]);
        }
    }
}

static bool check_package_name(Thread *thread, const Loader *loader, const Symbol *name) {
    bool reserved = same_text(name->text, "java") || starts_with(name->text, "java/");
    if (!reserved || loader_is_privileged(loader)) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, ILLEGAL_ARGUMENT,
              "Class loader (instance of): %s tried to define prohibited package name: %s",
              loader_name(&arena, loader), dotted_name(&arena, name->text));
    return false;
}

JNIEXPORT void JVM_DefineModule(JNIEnv *env, jobject object, jboolean open, jstring version,
                                jstring location, jobjectArray packages) {
    ENTER_VM(env);
    __attribute__((cleanup(release_names))) ModuleDefinition definition = {
        .loader = loader_of_module(jni_object(object)),
        .name = string_borrow_symbol(object_get(jni_object(object), offsets.Module_name)),
        .version = string_borrow_symbol(jni_object(version)),
        .location = string_borrow_symbol(jni_object(location)),
        .open = open,
    };
    for (int32_t i = 0; packages && i < array_length(jni_object(packages)); i++) {
        Symbol *name = internal_name_of(array_get(jni_object(packages), i));
        VECTOR_PUSH(&definition.packages, name);
        if (!check_package_name(thread, definition.loader, name)) {
            return;
        }
    }
    bool base = definition.name == SYMBOL("java.base");
    if (base && definition.loader != &boot_loader) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Class loader must be the boot class loader");
        return;
    }
    AUTO_BUFFER Buffer conflict = {0};
    Module *module = module_define(&definition, &conflict);
    if (!module) {
        throw_new(thread, "java/lang/IllegalStateException", "%s", buffer_text(&conflict));
        return;
    }
    attach_object(module, jni_object(object));
    if (base) {
        complete_early_mirrors();
    }
}

JNIEXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    attach_object(module_unnamed(&boot_loader), jni_object(object));
}

JNIEXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to) {
    ENTER_VM(env);
    Module *reader = module_argument(from);
    if (reader->name) {
        module_add_reads(reader, module_argument(to));
    }
}

/* NULL when the module exports everything anyway, or with an exception pending. */
static Package *package_to_export(Thread *thread, jobject from, jstring package_name) {
    Module *module = module_argument(from);
    if (!module->name || module->open) {
        return NULL;
    }
    AUTO_SYMBOL Symbol *name = internal_name_of(jni_object(package_name));
    Package *package = package_find(module->loader, name);
    if (!package || package->module != module) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Package %s not found in from_module %s", name->text,
                  module->name->text);
        return NULL;
    }
    return package;
}

JNIEXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring name, jobject to) {
    ENTER_VM(env);
    Package *package = package_to_export(thread, from, name);
    if (package) {
        package_export(package, module_argument(to));
    }
}

JNIEXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring name) {
    JVM_AddModuleExports(env, from, name, NULL);
}

JNIEXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring name) {
    ENTER_VM(env);
    Package *package = package_to_export(thread, from, name);
    if (package) {
        package_export_to_all(package);
    }
}

/* Where the boot loader found a package's classes. NULL until one has been read from a file, which
   a proxy never is. */
static const char *boot_location(const Package *package) {
    if (!package || !package->first_class) {
        return NULL;
    }
    const Symbol *location = package->module->location;
    return location ? location->text : boot_path_read(NULL, package->first_class).source;
}

JNIEXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name) {
    ENTER_VM(env);
    AUTO_SYMBOL Symbol *symbol = string_borrow_symbol(jni_object(name));
    const Package *package = package_find(&boot_loader, symbol);
    return jni_local(thread, string_new(thread, boot_location(package)));
}

JNIEXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env) {
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    PackageList packages = packages_in_use(&boot_loader, &arena);
    for (size_t i = packages.count; i--;) {
        if (!boot_location(packages.items[i])) {
            VECTOR_SWAP_REMOVE(&packages, i);
        }
    }
    Handle names = new_array(thread, known.String, packages.count);
    for (size_t i = 0; names && i < packages.count; i++) {
        if (!put_element(thread, names, i, string_new(thread, packages.items[i]->name->text))) {
            return NULL;
        }
    }
    return (jobjectArray)names;
}
