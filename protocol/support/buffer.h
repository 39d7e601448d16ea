/* Growable bytes or text. A zeroed Buffer is empty; once written, a NUL follows its content. */
#pragma once

#include <stdarg.h>

#include "protocol/support/base.h"

typedef struct Buffer {
    char *bytes;
    size_t length;
    size_t capacity;
} Buffer;

/* Frees a local buffer when its scope ends. */
#define AUTO_BUFFER __attribute__((cleanup(buffer_free)))

/* Lengthens the content by `size` bytes, which the caller fills, and returns them. */
char *buffer_extend(Buffer *buffer, size_t size);
void buffer_append(Buffer *buffer, const void *bytes, size_t size);
void buffer_append_text(Buffer *buffer, const char *text);
void buffer_append_byte(Buffer *buffer, int byte);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments);
void buffer_truncate(Buffer *buffer, size_t length);
/* The content as a C string, never NULL, valid until the next change. */
const char *buffer_text(const Buffer *buffer);
/* The same, for the caller to free; the buffer is left empty. */
char *buffer_take(Buffer *buffer);
void buffer_free(Buffer *buffer);
