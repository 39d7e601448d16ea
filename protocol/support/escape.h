/* Keeps the program's text as text on a terminal: control characters, lone surrogates and the marks
   that reorder a line become Java escapes. */
#pragma once

#include "protocol/support/buffer.h"

/* As in a Java literal, without the quotes; `quote` and the backslash are escaped too. */
void escape_literal(Buffer *out, const uint16_t *units, size_t count, char quote);
/* From either form of UTF-8. The characters in `kept`, such as "\n\t", pass unchanged. */
void escape_text(Buffer *out, const char *bytes, size_t length, const char *kept);
