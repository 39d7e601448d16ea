/* Where a dump departs from vdb's JSON, to lose nothing and still be read by any tool.

   A name may hold a lone surrogate, at which jq would stop. So that unit is spelt as U+FFFD and
   four hexadecimal digits, and so is U+FFFD itself. A NaN other than Java's own is spelt with its
   bits. */
#pragma once

#include "protocol/bytecode/descriptor.h"
#include "protocol/support/buffer.h"

#define NAN_PREFIX "NaN 0x"

static inline bool is_other_nan(Type type, uint64_t bits) {
    return type == TYPE_FLOAT
               ? bits <= UINT32_MAX && (bits & INT32_MAX) > 0x7f800000 && bits != 0x7fc00000
               : type == TYPE_DOUBLE && (bits & INT64_MAX) > 0x7ff0000000000000 &&
                     bits != 0x7ff8000000000000;
}

/* Quick, and true of any UTF-8 that spelling would change. */
bool spelling_may_change(const char *bytes, size_t length);
/* From either form of UTF-8 to the standard one. */
void spelling_encode(Buffer *out, const char *bytes, size_t length);
/* Gives UTF-8 that may mix both forms. */
void spelling_decode(Buffer *out, const char *text);
