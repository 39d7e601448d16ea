/* The loaders and modules of classes, as messages name them. Results live in the arena. */
#pragma once

#include "vm/core/class.h"

/* "'app'", "'bootstrap'" or "a.Loader @1b6d3586". */
const char *loader_name(Arena *arena, const Loader *loader);
/* "a.B is in unnamed module of loader 'app'". */
const char *class_place(Arena *arena, const Class *class);
/* The same, with the parent of a loader that is not one of the JDK's three. Takes no lock. */
const char *class_place_with_parent(Arena *arena, const Class *class);
/* The same for two classes, joined into one phrase when they share a module. */
const char *class_places(Arena *arena, const Class *first, const Class *second);

void throw_class_cast(Thread *thread, const Class *from, const Class *to);
