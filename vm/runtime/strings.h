/* java.lang.String, seen from C. C text is UTF-8 in either form of unicode.h. */
#pragma once

#include "protocol/support/unicode.h"
#include "vm/core/types.h"

/* NULL text gives null. */
Object *string_new(Thread *thread, const char *text);
Object *string_from_utf8(Thread *thread, const char *bytes, size_t length);
Object *string_from_units(Thread *thread, const uint16_t *units, size_t count);

/* The table is weak. */
Object *string_intern(Object *string);
/* As String.intern, whose result a recording notes. */
Object *string_intern_for_program(Handle string);
Object *string_from_symbol(Thread *thread, const Symbol *symbol); /* interned */

int32_t string_length(const Object *string);
void string_copy_units(const Object *string, int32_t start, int32_t count, uint16_t *units);
void string_append(Buffer *out, const Object *string, Utf8Form form);
/* Modified UTF-8 for the caller to free; NULL for null. */
char *string_text(const Object *string);
Symbol *string_symbol(const Object *string);
/* The same, for the caller to release. NULL for null. */
Symbol *string_borrow_symbol(const Object *string);
