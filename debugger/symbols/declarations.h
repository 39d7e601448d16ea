/* What only a source file tells of the names in it: its imports, and the blocks that its local
   classes are declared in. It is read by words and braces, without parsing. */
#pragma once

#include "debugger/symbols/sources.h"

typedef struct Import {
    const char *path; /* dotted, without a final ".*" */
    const char *name; /* the simple name that it brings in; NULL if it is on demand */
    bool is_static;
    bool is_module; /* then `path` is its name */
} Import;

typedef VECTOR(Import) ImportList;

/* In scratch memory. */
ImportList source_imports(const SourceFile *file);
/* The line of the innermost declaration of a class of this name whose block is still open at the
   start of `line`, or 0. */
int32_t source_class_declared_around(const SourceFile *file, const char *name, int32_t line);
