/* Java text is any sequence of UTF-16 units, lone surrogates and NUL included, which iconv
   refuses. These conversions lose nothing. */
#pragma once

#include "protocol/support/buffer.h"

typedef enum Utf8Form {
    UTF8_MODIFIED, /* class files and JNI: NUL in two bytes, each surrogate in three */
    UTF8_STANDARD, /* JDWP and terminals: pairs in four bytes, a lone surrogate still in three */
} Utf8Form;

/* Reads either form into `units`, which has room for `length` of them, and returns their count.
   A malformed byte becomes U+FFFD. */
size_t utf8_decode(const char *bytes, size_t length, uint16_t *units);
void utf8_encode(Buffer *out, const uint16_t *units, size_t count, Utf8Form form);
/* From either form to this one. */
void utf8_convert(Buffer *out, const char *bytes, size_t length, Utf8Form form);
