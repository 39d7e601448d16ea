/* Changes which functions a loaded library calls, by rewriting its table of imports. */
#pragma once

#include "protocol/support/base.h"

/* Returns what to call in place of the function of that name, or NULL to leave it. */
typedef void *Replacer(const char *name);

/* Opens a library as dlopen does. If it was not loaded already, this replaces its imports, and
   those of the libraries that come with it. */
void *imports_open_library(const char *path, Replacer *replacement_for);
