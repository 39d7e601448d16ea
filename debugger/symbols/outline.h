/* Finds the package and the top-level types of a source, without parsing more than its brackets. */
#pragma once

#include "debugger/support/words.h"

typedef struct TopLevelType {
    const char *name;
    bool is_public;
    size_t start; /* offsets in the text, from the end of what precedes it to its closing brace */
    size_t end;
} TopLevelType;

typedef VECTOR(TopLevelType) Outline;

/* In scratch memory. */
Outline outline_of(const char *text);
/* The package that a source of this name and text declares, as "a/b/" or "". NULL if that cannot be
   told: the language is not known, or the file has several packages. */
const char *outline_package_folder(const char *file, const char *text);
/* For each lambda whose arrow is on this line of Java: where in the line its parameters start. */
WordList outline_lambda_starts(const char *line);
