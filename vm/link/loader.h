/* Class loaders: finding, defining and listing classes. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/core/class.h"
#include "vm/core/loader.h"
#include "vm/host/mutex.h"

/* Guards that list and each loader's `classes` and `defined`. A safepoint's owner may read and
   change them without it. */
extern Mutex loaders_lock;

/* The Loader of a ClassLoader, made on first use; the boot loader for null. Does not collect. */
Loader *loader_of(Object *object);
/* The boot and platform loaders. */
bool loader_is_privileged(const Loader *loader);

/* A class or array class that the loader has already recorded; does not collect. */
Class *loader_find(Loader *loader, const Symbol *name);
/* Loads by delegation. The name is an internal one, or an array's descriptor. A missing class is
   the loader's own exception, or NULL with nothing pending when no Java code was asked. */
Class *loader_try_load(Thread *thread, Loader *loader, Symbol *name);
/* The same, but a missing class is a NoClassDefFoundError. */
Class *loader_load(Thread *thread, Loader *loader, Symbol *name);
/* The class of the field descriptor that starts here, primitives and void included. */
Class *loader_load_descriptor(Thread *thread, Loader *loader, const char *descriptor);

typedef struct Definition {
    Loader *loader;
    Symbol *name; /* NULL to take the class file's */
    Bytes file;   /* copied unless `permanent` */
    bool permanent;
    const char *source; /* for -verbose:class */
    Handle protection_domain;
    /* Lookup.defineClass and defineHiddenClass. */
    bool hidden;
    bool strong;
    bool privileged;
    Class *nest_host;
    Handle class_data;
} Definition;

Class *loader_define(Thread *thread, const Definition *definition);

/* Adds a finished class to its loader's `defined`; loaders_lock is held. */
void loader_register(Class *class);

typedef VECTOR(Class *) ClassList;
/* Every loaded class, arrays included. They stay valid while the caller neither polls nor leaves.
 */
ClassList loaders_list_classes(Arena *arena);

/* Global roots, NULL until the library has made them. */
extern Handle system_class_loader;
extern Handle platform_class_loader;

/* Those two and the boot loader, which live as long as the VM. */
bool loader_is_permanent(const Loader *loader);
/* Whether the class can never be unloaded. */
bool class_is_permanent(const Class *class);
