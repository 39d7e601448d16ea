/* Floating-point numbers as Java writes them, such as 1.0, 1.0E-5 and NaN, in the fewest digits
   that read back as the same number. The locale has no effect. */
#pragma once

#include "protocol/support/buffer.h"

void decimal_append_double(Buffer *out, double value);
void decimal_append_float(Buffer *out, float value);
void decimal_append_integer(Buffer *out, int64_t value);
