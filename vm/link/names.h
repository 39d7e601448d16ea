/* Classes and members as messages name them. Results live in the arena. */
#pragma once

#include "vm/classfile/class.h"

/* As Class.getName: "a.B$C", "[I", "a.B/0x1f". */
const char *class_name(Arena *arena, const Class *class);
/* "class", "abstract class" or "interface". */
const char *class_sort(const Class *class);
/* An internal name with dots. */
const char *dotted_name(Arena *arena, const char *internal_name);
/* "int a.B.m(int, java.lang.String)"; the holder may be NULL. */
const char *signature_name(Arena *arena, const Class *holder, const Symbol *name,
                           const Symbol *descriptor);
const char *method_name(Arena *arena, const Method *method);
/* "'app'", "'bootstrap'" or "a.Loader @1b6d3586". */
const char *loader_name(Arena *arena, const Loader *loader);
/* "a.B is in unnamed module of loader 'app'". */
const char *class_place(Arena *arena, const Class *class);
/* The same, with the parent of a loader that is not one of the JDK's three. Takes no lock. */
const char *class_place_with_parent(Arena *arena, const Class *class);
/* The same for two classes, joined into one phrase when they share a module. */
const char *class_places(Arena *arena, const Class *first, const Class *second);

/* "La/B;", "[I" or "I". */
void class_append_descriptor(Buffer *out, const Class *class);
