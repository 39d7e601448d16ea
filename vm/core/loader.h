/* The record of a class loader; vm/link/loader.h has what it does. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/core/class.h"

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

/* Only between the marking and the unloading of a full collection. */
static inline bool loader_is_dead(const Loader *loader) {
    return loader->object && !*loader->object;
}

/* Primitive types and void. */
extern Class *primitive_classes[TYPE_COUNT];
