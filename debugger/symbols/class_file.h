/* Reads a class file into mirrors, for classes that no VM has loaded yet. */
#pragma once

#include "debugger/mirror/class.h"

/* The class has no debuggee, no superclass and no interfaces. Its bytes are copied to the arena. */
ClassMirror *class_file_read(Arena *arena, const void *bytes, size_t length);
bool class_file_extends_more_than_object(ClassMirror *class);
