/* Classes and members as messages name them. Results live in the arena. */
#pragma once

#include "vm/core/class.h"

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
/* "La/B;", "[I" or "I". */
void class_append_descriptor(Buffer *out, const Class *class);
