/* The inside of a java.lang.String. */
#pragma once

#include "vm/heap/object.h"
#include "vm/jdk/known.h"

/* Values of String.coder, which are also the shift from characters to bytes. */
enum { LATIN1, UTF16 };

static inline Object *string_bytes(const Object *string) {
    return object_get(string, offsets.String_value);
}

static inline int string_coder(const Object *string) {
    return FIELD(int8_t, string, offsets.String_coder);
}
