/* Base64, as in RFC 4648, with padding. */
#pragma once

#include "protocol/support/buffer.h"

void base64_encode(Buffer *out, const void *bytes, size_t length);
/* False if the text is not base64; what was appended is then of no use. */
bool base64_decode(Buffer *out, const char *text);
