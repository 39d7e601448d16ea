/* Class loaders: finding, defining and listing classes. */
#pragma once

#include <pthread.h>

#include "protocol/support/vector.h"
#include "vm/classfile/class.h"

/* A loader's object keeps every class in `classes` alive, and every class in `defined` that is not
   weakly held. A class keeps its loader alive through its mirror. */
struct Loader {
    Handle object; /* a weak root; NULL for the boot loader */
    Table
        classes; /* Symbol -> Class: those that it defined or initiated, no arrays or hidden ones */
    VECTOR(Class *) defined; /* in order, with arrays and hidden classes */
    Table packages;          /* module.c's */
    Module *unnamed_module;  /* module.c's */
    Table package_grants;    /* package_access.c's */
    struct Load *loads;      /* loader.c's; guarded by the ClassLoader's monitor */
    Loader *next;
};

/* The head of the list of all loaders. */
extern Loader boot_loader;
/* Guards that list and each loader's `classes` and `defined`. A safepoint's owner may read and
   change them without it. */
extern pthread_mutex_t loaders_lock;

/* The Loader of a ClassLoader, made on first use; the boot loader for null. Does not collect. */
Loader *loader_of(Object *object);
/* The boot and platform loaders. */
bool loader_is_privileged(const Loader *loader);

/* Only between the marking and the unloading of a full collection. */
static inline bool loader_is_dead(const Loader *loader) {
    return loader->object && !*loader->object;
}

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

/* Primitive types and void. */
extern Class *primitive_classes[TYPE_COUNT];
/* Made on first use. Throws beyond 255 dimensions. */
Class *class_array_of(Thread *thread, Class *component);
