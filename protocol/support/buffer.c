#include "protocol/support/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_extend(Buffer *buffer, size_t size) {
    if (buffer->length + size >= buffer->capacity) {
        buffer->capacity = LARGER(buffer->capacity * 2, buffer->length + size + 64);
        buffer->bytes = reallocate(buffer->bytes, buffer->capacity);
    }
    char *added = buffer->bytes + buffer->length;
    buffer->length += size;
    buffer->bytes[buffer->length] = '\0';
    return added;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t size) {
    if (size) {
        memcpy(buffer_extend(buffer, size), bytes, size);
    }
}

void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_append_byte(Buffer *buffer, int byte) {
    *buffer_extend(buffer, 1) = (char)byte;
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    vsnprintf(buffer_extend(buffer, length), length + 1, format, arguments);
}

void buffer_truncate(Buffer *buffer, size_t length) {
    if (length < buffer->length) {
        buffer->length = length;
        buffer->bytes[length] = '\0';
    }
}

const char *buffer_text(const Buffer *buffer) {
    return buffer->bytes ? buffer->bytes : "";
}

char *buffer_take(Buffer *buffer) {
    buffer_extend(buffer, 0);
    char *text = buffer->bytes;
    *buffer = (Buffer){0};
    return text;
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
