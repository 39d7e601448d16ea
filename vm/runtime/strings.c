#include "vm/runtime/strings.h"

#include <string.h>

#include "vm/heap/heap.h"
#include "vm/library/string_layout.h"
#include "vm/runtime/arrays.h"

/* The characters are left for the caller to fill. */
static Object *allocate_string(Thread *thread, size_t length, StringCoder coder) {
    HANDLE_SCOPE(thread);
    Handle bytes =
        handle_new(thread, array_new_primitive(thread, TYPE_BYTE,
                                               (int32_t)SMALLER(length << coder, INT32_MAX)));
    Object *string = bytes ? heap_new_instance(thread, known.String) : NULL;
    if (string) {
        string_initialize(string, *bytes, coder);
    }
    return string;
}

Object *string_from_units(Thread *thread, const uint16_t *units, size_t count) {
    unsigned all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        all_bits |= units[i];
    }
    Object *string = allocate_string(thread, count, all_bits > UINT8_MAX ? UTF16 : LATIN1);
    if (string && all_bits > UINT8_MAX) {
        memcpy(ELEMENTS(uint16_t, string_bytes(string)), units, count * sizeof *units);
    } else if (string) {
        uint8_t *characters = ELEMENTS(uint8_t, string_bytes(string));
        for (size_t i = 0; i < count; i++) {
            characters[i] = (uint8_t)units[i];
        }
    }
    return string;
}

static bool is_ascii(const char *bytes, size_t length) {
    unsigned all_bits = 0;
    for (size_t i = 0; i < length; i++) {
        all_bits |= (uint8_t)bytes[i];
    }
    return all_bits <= INT8_MAX;
}

Object *string_from_utf8(Thread *thread, const char *bytes, size_t length) {
    if (length && is_ascii(bytes, length)) {
        Object *string = allocate_string(thread, length, LATIN1);
        if (string) {
            memcpy(ELEMENTS(char, string_bytes(string)), bytes, length);
        }
        return string;
    }
    AUTO_FREE uint16_t *units = reallocate(NULL, length * sizeof *units);
    return string_from_units(thread, units, utf8_decode(bytes, length, units));
}

Object *string_new(Thread *thread, const char *text) {
    return text ? string_from_utf8(thread, text, strlen(text)) : NULL;
}

Object *string_from_symbol(Thread *thread, const Symbol *symbol) {
    Object *string = string_from_utf8(thread, symbol->text, symbol->length);
    return string ? string_intern(string) : NULL;
}

int32_t string_length(const Object *string) {
    const Object *bytes = string_bytes(string);
    return bytes ? (int32_t)string_units_in(array_length(bytes), string_coder(string)) : 0;
}

void string_copy_units(const Object *string, int32_t start, int32_t count, uint16_t *units) {
    if (count) {
        string_decode(ELEMENTS(char, string_bytes(string)), string_coder(string), start, count,
                      units);
    }
}

void string_append(Buffer *out, const Object *string, Utf8Form form) {
    int32_t length = string_length(string);
    AUTO_FREE uint16_t *units = reallocate(NULL, (size_t)length * sizeof *units);
    string_copy_units(string, 0, length, units);
    utf8_encode(out, units, (size_t)length, form);
}

char *string_text(const Object *string) {
    if (!string) {
        return NULL;
    }
    Buffer text = {0};
    string_append(&text, string, UTF8_MODIFIED);
    return buffer_take(&text);
}

Symbol *string_symbol(const Object *string) {
    AUTO_FREE char *text = string_text(string);
    return symbol_of(text);
}

Symbol *string_borrow_symbol(const Object *string) {
    AUTO_FREE char *text = string_text(string);
    return text ? symbol_borrow(text, strlen(text)) : NULL;
}
