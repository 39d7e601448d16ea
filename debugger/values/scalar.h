/* The text of values that have no parts: primitives and big numbers. */
#pragma once

#include "debugger/values/value.h"

/* `format` is a ValueStyle's. */
void scalar_append_primitive(Buffer *out, Datum value, char format);
/* False, with nothing appended, unless the object is a BigInteger or BigDecimal of modest size. */
bool scalar_append_big_number(Buffer *out, Debuggee *debuggee, ObjectHandle number);
