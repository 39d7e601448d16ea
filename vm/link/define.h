/* Steps that loading, defining and making array classes share. */
#pragma once

#include "vm/link/loader.h"

/* Lays out the statics and makes the class's java.lang.Class. */
bool class_create_mirror(Thread *thread, Class *class);
/* Records the class under its name. Returns the class that the loader has under that name from now
   on, which is another one if that came first; NULL when a loader constraint forbids it. */
Class *loader_record(Thread *thread, Loader *loader, Class *class, bool defining);
/* The parent for the loader of a reflection accessor, which only ever delegates; else the loader.
 */
Loader *loader_effective(Loader *loader);
/* A loader that is not parallel capable is locked while it works. */
Handle loader_lock(Thread *thread, const Loader *loader);
void loader_unlock(Thread *thread, Handle locked);

/* Loads the classes that every other needs: Object, Class, String, and the primitive types. */
bool classes_bootstrap(Thread *thread);
