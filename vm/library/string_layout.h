/* The only way into a java.lang.String. */
#pragma once

#include "protocol/support/string_layout.h"
#include "vm/core/object.h"
#include "vm/library/known.h"

/* NULL only in a String that is still being constructed. */
static inline Object *string_bytes(const Object *string) {
    return object_get(string, offsets.String_value);
}

static inline StringCoder string_coder(const Object *string) {
    return string_coder_from(FIELD(uint8_t, string, offsets.String_coder));
}

static inline void string_initialize(Object *string, const Object *bytes, StringCoder coder) {
    object_set(string, offsets.String_value, bytes);
    FIELD(uint8_t, string, offsets.String_coder) = coder;
}
