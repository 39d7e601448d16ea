/* The one exact JSON encoding of Java's values. cJSON alone rounds doubles, cuts strings at NUL and
   refuses lone surrogates.

   A long is a string of digits. NaN and the infinities are the strings that Java prints; other
   floating-point numbers have just the digits that read back exactly. A char is a string of one
   unit. NUL, control characters and lone surrogates are \u escapes. */
#pragma once

#include <cJSON.h>

#include "protocol/bytecode/descriptor.h"

/* A primitive travels as `bits`: an integer extended to 64 bits, a float or double as its IEEE
   pattern in the low end. */

/* For writers of streams. */
void json_append_primitive(Buffer *out, Type type, uint64_t bits);
void json_append_units(Buffer *out, const uint16_t *units, size_t count);
/* From either form of UTF-8; a malformed byte becomes U+FFFD. */
void json_append_utf8(Buffer *out, const char *bytes, size_t length);

/* For builders of trees. A tree's strings hold either form of UTF-8, so NUL is two bytes there.
   A floating-point number is of the kind cJSON_Raw. */
cJSON *json_primitive(Type type, uint64_t bits);
cJSON *json_units(const uint16_t *units, size_t count);
cJSON *json_utf8(const char *bytes, size_t length);
/* One line, without its end, that is valid whatever bytes the strings hold. */
void json_append_tree(Buffer *out, const cJSON *tree);

/* Like cJSON_ParseWithLength, but NUL and lone surrogates arrive as in modified UTF-8, which
   utf8_decode reads. */
cJSON *json_parse(const char *text, size_t length);
/* False unless the parsed item is a value of that type. */
bool json_read_primitive(const cJSON *item, Type type, uint64_t *bits);

/* Deletes a local tree when its scope ends. */
#define AUTO_JSON __attribute__((cleanup(json_delete_pointee)))
void json_delete_pointee(cJSON **item);
