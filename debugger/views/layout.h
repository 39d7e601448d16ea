/* Lays a value's one line of text out over several, for a terminal. Only white space changes. */
#pragma once

#include "debugger/views/text.h"

/* The text is safe on a terminal, and starts at `column` of a line that is indented by `indent`.
   It is given back as it is if it fits, or if `out` has no width. */
const char *laid_out(const Text *out, const char *text, size_t indent, size_t column);
