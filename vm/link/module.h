/* Run-time packages and modules. Nothing here collects. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/core/class.h"

/* The members from `reads` on, and a package's exports, are guarded by a lock in module.c. */
struct Module {
    Symbol *name; /* NULL when unnamed */
    Symbol *version;
    Symbol *location;
    Loader *loader;
    /* A weak root. Its cell is null for java.base and the boot loader's unnamed module until the
       library makes their objects. */
    Handle object;
    bool open;

    Table reads; /* a set of modules */
    bool reads_all_unnamed;
    VECTOR(Package *) packages;
};

/* Two classes are in the same run-time package exactly when they share a Package. */
struct Package {
    Symbol *name; /* internal form; empty for the unnamed package */
    Module *module;
    const Symbol *first_class; /* NULL until a class has been defined in it */

    Table exported_to; /* a set of modules */
    bool exported_to_all;
    bool exported_to_all_unnamed;
};

/* The package of a class that `loader` defines under this name. Until java.base has been defined,
   every boot class is in it. */
Package *package_for_class(Loader *loader, const Symbol *class_name);
/* The name of the boot loader's module that has this class's package, or NULL. */
const char *boot_module_of(const Symbol *class_name);
/* java.base for primitives and their arrays. */
Module *class_module(const Class *class);

bool module_reads(const Module *from, const Module *to);
bool package_is_exported_to(const Package *package, const Module *module);

Module *module_unnamed(Loader *loader);
/* NULL when the loader has no such package. */
Package *package_find(Loader *loader, const Symbol *name);

typedef VECTOR(Package *) PackageList;
/* The loader's packages in which a class has been defined. */
PackageList packages_in_use(Loader *loader, Arena *arena);

typedef struct ModuleDefinition {
    Loader *loader;
    Symbol *name;
    Symbol *version;
    Symbol *location;
    bool open;
    VECTOR(Symbol *) packages;
} ModuleDefinition;

/* NULL when the name or a package is taken; `conflict` then says how. */
Module *module_define(const ModuleDefinition *definition, Buffer *conflict);
/* In both, a NULL `to` stands for every unnamed module. */
void module_add_reads(Module *from, Module *to);
void package_export(Package *package, Module *to);
void package_export_to_all(Package *package);

/* In a full collection, before the dead loaders are freed. */
void modules_free_dead(void);
