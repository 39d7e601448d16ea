#include "debugger/values/scalar.h"

#include <inttypes.h>
#include <string.h>

#include "debugger/values/reader.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/text.h"
#include "protocol/json/decimal.h"

enum { LONGEST_MAGNITUDE = 256, LARGEST_PLAIN_SCALE = 100 };

static void append_binary(Buffer *out, uint64_t bits) {
    buffer_append_text(out, "0b");
    for (int bit = 63 - __builtin_clzll(bits | 1); bit >= 0; bit--) {
        buffer_append_byte(out, bits >> bit & 1 ? '1' : '0');
    }
}

/* The unsigned formats show the bits at the type's own width, a float's included. */
void scalar_append_primitive(Buffer *out, Datum value, char format) {
    int spare = 64 - type_info[value.type].size * 8;
    uint64_t bits = value_from_datum(value).bits << spare >> spare;
    int64_t integer = arithmetic_convert(value_from_datum(value), TYPE_LONG).integer;
    switch (format) {
    case 'x':
        buffer_format(out, "0x%" PRIx64, bits);
        break;
    case 'o':
        buffer_format(out, "%#" PRIo64, bits);
        break;
    case 'u':
        buffer_format(out, "%" PRIu64, bits);
        break;
    case 't':
        append_binary(out, bits);
        break;
    case 'd':
        decimal_append_integer(out, integer);
        break;
    case 'c':
        buffer_format(out, "%" PRId64 " ", integer);
        text_show_primitive(
            out, host_value(TYPE_CHAR, value.type == TYPE_BYTE ? bits : (uint64_t)integer));
        break;
    default:
        text_show_primitive(out, value_from_datum(value));
    }
}

/* Long division of the big-endian words by ten, over and over. NULL if it is too large. */
static const char *big_integer_digits(Debuggee *debuggee, ObjectHandle number) {
    ObjectHandle magnitude = object_read_named(debuggee, number, "mag").object;
    uint32_t count = magnitude ? array_length(debuggee, magnitude) : UINT32_MAX;
    if (count > LONGEST_MAGNITUDE) {
        return NULL;
    }
    Datum *words = count ? array_read(debuggee, magnitude, 0, count) : NULL;
    size_t room = (size_t)count * 10 + 3;
    char *start = SCRATCH_ARRAY(char, room) + room - 1;
    for (bool more = true; more;) {
        uint64_t remainder = 0;
        more = false;
        for (uint32_t i = 0; i < count; i++) {
            remainder = remainder << 32 | (uint32_t)words[i].integer;
            words[i].integer = (int64_t)(remainder / 10);
            remainder %= 10;
            more |= words[i].integer != 0;
        }
        *--start = (char)('0' + remainder);
    }
    if (object_read_named(debuggee, number, "signum").integer < 0) {
        *--start = '-';
    }
    return start;
}

static void append_scaled(Buffer *out, const char *digits, int64_t scale) {
    if (scale <= 0 || scale > LARGEST_PLAIN_SCALE) {
        buffer_append_text(out, digits);
        buffer_append_text(out, scale ? scratch_format("E%+" PRId64, -scale) : "");
        return;
    }
    if (*digits == '-') {
        buffer_append_byte(out, *digits++);
    }
    int64_t length = (int64_t)strlen(digits);
    for (int64_t place = LARGER(length, scale + 1); place > 0; place--) {
        buffer_append_text(out, place == scale ? "." : "");
        buffer_append_byte(out, place <= length ? digits[length - place] : '0');
    }
}

bool scalar_append_big_number(Buffer *out, Debuggee *debuggee, ObjectHandle number) {
    const char *class = object_class(debuggee, number)->name;
    const char *digits = NULL;
    int64_t scale = 0;
    if (same_text(class, "java.math.BigInteger")) {
        digits = big_integer_digits(debuggee, number);
    } else if (same_text(class, "java.math.BigDecimal")) {
        ObjectHandle large = object_read_named(debuggee, number, "intVal").object;
        int64_t small = object_read_named(debuggee, number, "intCompact").integer;
        digits = large ? big_integer_digits(debuggee, large) : scratch_format("%" PRId64, small);
        scale = (int32_t)object_read_named(debuggee, number, "scale").integer;
    }
    if (digits) {
        append_scaled(out, digits, scale);
    }
    return digits;
}
