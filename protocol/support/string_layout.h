/* How a java.lang.String, or a StringBuilder, holds its text: in a byte array, as Latin-1 or as
   UTF-16 in the machine's own order, with a coder that says which. */
#pragma once

#include "protocol/support/base.h"

#define STRING_BYTES_FIELD "value"
#define STRING_CODER_FIELD "coder"

/* Each is also the shift from characters to bytes. */
typedef enum StringCoder { LATIN1, UTF16 } StringCoder;

/* From the field's value, which need not be trusted. */
static inline StringCoder string_coder_from(uint64_t field) {
    return field ? UTF16 : LATIN1;
}

static inline size_t string_units_in(size_t byte_count, StringCoder coder) {
    return byte_count >> coder;
}

/* Copies `count` characters, from the one at `first` on. The bytes need not be aligned. */
static inline void string_decode(const void *bytes, StringCoder coder, size_t first, size_t count,
                                 uint16_t *units) {
    const uint8_t *start = (const uint8_t *)bytes + (first << coder);
    for (size_t i = 0; i < count; i++) {
        units[i] = coder == UTF16 ? start[2 * i] | start[2 * i + 1] << 8 : start[i];
    }
}
