/* Finds the top-level types of a Java source, without parsing more than its brackets. */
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
