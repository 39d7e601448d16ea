#include "vm/link/module.h"

#include <string.h>

#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/host/mutex.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/loader.h"

static Mutex lock = MUTEX(MODULES);
static VECTOR(Module *) named_modules;
static Module *_Atomic java_base;
static bool java_base_defined;

static void unlock(Mutex **mutex) {
    mutex_unlock(*mutex);
}

#define LOCK_MODULES \
    UNUSED Mutex *held_ __attribute__((cleanup(unlock))) = (mutex_lock(&lock), &lock)

static Module *new_module(Loader *loader, Symbol *name, Object *object) {
    Module *module = allocate_zeroed(sizeof *module);
    module->name = symbol_keep(name);
    module->loader = loader;
    module->object = heap_new_weak(object);
    if (name) {
        VECTOR_PUSH(&named_modules, module);
    }
    return module;
}

/* First asked for while the VM has only one thread. */
static Module *base_module(void) {
    if (!java_base) {
        java_base = new_module(&boot_loader, SYMBOL("java.base"), NULL);
    }
    return java_base;
}

static Module *unnamed_module(Loader *loader) {
    if (!loader->unnamed_module) {
        Object *owner = handle_get(loader->object);
        Object *object = owner ? loader_object_unnamed_module(owner) : NULL;
        loader->unnamed_module = new_module(loader, NULL, object);
    }
    return loader->unnamed_module;
}

Module *module_unnamed(Loader *loader) {
    LOCK_MODULES;
    return unnamed_module(loader);
}

Module *class_module(const Class *class) {
    return class->package ? class->package->module : base_module();
}

/* ---- Packages ---- */

static Package *find_package(const Loader *loader, const Symbol *name) {
    return table_get(&loader->packages, (uintptr_t)name);
}

static Package *new_package(Module *module, Symbol *name) {
    Package *package = allocate_zeroed(sizeof *package);
    package->name = symbol_keep(name);
    package->module = module;
    VECTOR_PUSH(&module->packages, package);
    table_put(&module->loader->packages, (uintptr_t)name, package);
    return package;
}

/* Borrowed. */
static Symbol *package_name_of(const Symbol *class_name) {
    const char *slash = strrchr(class_name->text, '/');
    return symbol_borrow(class_name->text, slash ? (size_t)(slash - class_name->text) : 0);
}

Package *package_find(Loader *loader, const Symbol *name) {
    LOCK_MODULES;
    return find_package(loader, name);
}

Package *package_for_class(Loader *loader, const Symbol *class_name) {
    AUTO_SYMBOL Symbol *name = package_name_of(class_name);
    LOCK_MODULES;
    Package *package = find_package(loader, name);
    if (!package) {
        bool early = loader == &boot_loader && !java_base_defined;
        package = new_package(early ? base_module() : unnamed_module(loader), name);
    }
    if (!package->first_class) {
        package->first_class = symbol_keep(class_name);
    }
    return package;
}

const char *boot_module_of(const Symbol *class_name) {
    AUTO_SYMBOL Symbol *name = package_name_of(class_name);
    LOCK_MODULES;
    if (!java_base_defined) {
        return base_module()->name->text;
    }
    const Package *package = find_package(&boot_loader, name);
    return package && package->module->name ? package->module->name->text : NULL;
}

static int compare_package_names(const void *first, const void *second) {
    return strcmp((*(Package *const *)first)->name->text, (*(Package *const *)second)->name->text);
}

/* The table's order depends on addresses, which differ between a recording and its replay. */
PackageList packages_in_use(Loader *loader, Arena *arena) {
    LOCK_MODULES;
    PackageList list = {0};
    TABLE_EACH (entry, &loader->packages) {
        Package *package = entry->value;
        if (package->first_class && package->name->length) {
            VECTOR_PUSH_IN(arena, &list, package);
        }
    }
    if (list.count) {
        qsort(list.items, list.count, sizeof(Package *), compare_package_names);
    }
    return list;
}

/* ---- Defining ---- */

static void describe_taken_package(Buffer *out, const Package *package, const Symbol *claimant) {
    AUTO_RELEASE Arena arena = {0};
    buffer_format(out, "Package %s for module %s is already in ",
                  dotted_name(&arena, package->name->text), claimant->text);
    if (package->module->name) {
        buffer_format(out, "another module, %s,", package->module->name->text);
    } else {
        buffer_append_text(out, "the unnamed module");
    }
    buffer_append_text(out, " defined to the class loader");
}

static bool find_conflict(const ModuleDefinition *definition, Buffer *conflict) {
    VECTOR_EACH (module, &named_modules) {
        if ((*module)->loader == definition->loader && (*module)->name == definition->name) {
            buffer_format(conflict, "Module %s is already defined", definition->name->text);
            return true;
        }
    }
    VECTOR_EACH (name, &definition->packages) {
        const Package *package = find_package(definition->loader, *name);
        if (package) {
            describe_taken_package(conflict, package, definition->name);
            return true;
        }
    }
    return false;
}

Module *module_define(const ModuleDefinition *definition, Buffer *conflict) {
    LOCK_MODULES;
    Module *module = base_module();
    if (definition->name == module->name && !java_base_defined) {
        java_base_defined = true;
    } else if (find_conflict(definition, conflict)) {
        return NULL;
    } else {
        module = new_module(definition->loader, definition->name, NULL);
    }
    module->version = symbol_keep(definition->version);
    module->location = symbol_keep(definition->location);
    module->open = definition->open;
    VECTOR_EACH (name, &definition->packages) {
        if (!find_package(module->loader, *name)) {
            new_package(module, *name);
        }
    }
    return module;
}

/* ---- Readability and exports ---- */

static void add_to_set(Table *set, Module *module) {
    table_put(set, (uintptr_t)module, module);
}

void module_add_reads(Module *from, Module *to) {
    LOCK_MODULES;
    if (!to) {
        from->reads_all_unnamed = true;
    } else if (to != java_base) {
        add_to_set(&from->reads, to);
    }
}

void package_export(Package *package, Module *to) {
    LOCK_MODULES;
    if (to) {
        add_to_set(&package->exported_to, to);
    } else {
        package->exported_to_all_unnamed = true;
    }
}

void package_export_to_all(Package *package) {
    LOCK_MODULES;
    package->exported_to_all = true;
}

bool module_reads(const Module *from, const Module *to) {
    if (!from->name || to == from || to == java_base) {
        return true;
    }
    LOCK_MODULES;
    return (from->reads_all_unnamed && !to->name) || table_get(&from->reads, (uintptr_t)to);
}

bool package_is_exported_to(const Package *package, const Module *module) {
    const Module *owner = package->module;
    if (owner == module || !owner->name || owner->open) {
        return true;
    }
    LOCK_MODULES;
    return package->exported_to_all || (package->exported_to_all_unnamed && !module->name) ||
           table_get(&package->exported_to, (uintptr_t)module);
}

/* ---- Unloading ---- */

static void drop_dead(Table *set) {
    Table kept = {0};
    TABLE_EACH (entry, set) {
        if (!loader_is_dead(((Module *)entry->value)->loader)) {
            add_to_set(&kept, entry->value);
        }
    }
    table_free(set);
    *set = kept;
}

static void free_module(Module *module) {
    VECTOR_EACH (package, &module->packages) {
        table_free(&(*package)->exported_to);
        symbol_release((*package)->name);
        symbol_release((*package)->first_class);
        free(*package);
    }
    symbol_release(module->name);
    symbol_release(module->version);
    symbol_release(module->location);
    VECTOR_FREE(&module->packages);
    table_free(&module->reads);
    heap_delete_root(module->object);
    free(module);
}

void modules_free_dead(void) {
    VECTOR_EACH (module, &named_modules) {
        drop_dead(&(*module)->reads);
        VECTOR_EACH (package, &(*module)->packages) {
            drop_dead(&(*package)->exported_to);
        }
    }
    for (size_t i = named_modules.count; i-- > 0;) {
        if (loader_is_dead(named_modules.items[i]->loader)) {
            free_module(named_modules.items[i]);
            VECTOR_SWAP_REMOVE(&named_modules, i);
        }
    }
    for (Loader *loader = &boot_loader; loader; loader = loader->next) {
        if (loader_is_dead(loader) && loader->unnamed_module) {
            free_module(loader->unnamed_module);
        }
    }
}
