/* Sizes as the java command takes them: digits, and an optional k, m, g or t. */
#pragma once

#include "protocol/support/base.h"

/* False when the text is malformed or the size overflows. */
bool size_parse(const char *text, size_t *size);
