/* Reads a class file into mirrors, for classes that no VM has loaded yet. */
#pragma once

#include "debugger/mirror/class.h"

/* The class has no debuggee, no superclass and no interfaces. Its bytes are copied to the arena. */
ClassMirror *class_file_read(Arena *arena, const void *bytes, size_t length);
/* A copy in scratch memory, whose SourceFile attribute says `name`. */
Buffer *class_file_with_source(const Buffer *file, const char *name);
bool class_file_extends_more_than_object(ClassMirror *class);

/* The name of the class's source file: from the class file, or else guessed from its own. */
const char *source_name(ClassMirror *class);
/* The same, within the folders of its package. */
const char *source_key(ClassMirror *class);
