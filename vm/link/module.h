/* Run-time packages and modules. Nothing here collects. */
#pragma once

#include "vm/classfile/class.h"

struct Module {
    Symbol *name; /* NULL when unnamed */
    Symbol *version;
    Symbol *location;
    Loader *loader;
    Handle object; /* a weak root, whose cell is null for the boot loader's until the library makes
                      it */
};

/* Two classes are in the same run-time package exactly when they share a Package. */
struct Package {
    Symbol *name; /* internal form; empty for the unnamed package */
    Module *module;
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

/* At a safepoint, before a dead loader is freed. */
void modules_forget_loader(Loader *loader);
