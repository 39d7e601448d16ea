/* Reads a class file into mirrors, for classes that no VM has loaded yet. It takes only what JDWP
   would tell of a loaded one, and leaves judging the file to the VM. */
#pragma once

#include "debugger/mirror/class.h"

/* The class has no debuggee, no superclass and no interfaces. Its bytes are copied to the arena. */
ClassMirror *class_file_read(Arena *arena, const void *bytes, size_t length);
/* A copy in scratch memory, whose SourceFile attribute says `name`. */
Buffer *class_file_with_source(const Buffer *file, const char *name);
bool class_file_extends_more_than_object(ClassMirror *class);
/* The binary names of its superclass and its direct interfaces. */
WordList class_file_supertypes(const ClassMirror *class);

/* What a module gives to all that read it, as dotted names. */
typedef struct ModuleExports {
    WordList packages;
    WordList modules; /* that it requires transitively */
} ModuleExports;

ModuleExports module_info_read(const void *bytes, size_t length);
