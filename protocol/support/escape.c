#include "protocol/support/escape.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/support/unicode.h"

static bool is_unprintable(uint16_t unit) {
    bool control = unit < 0x20 || (unit >= 0x7f && unit < 0xa0);
    bool reorders = (unit >= 0x2028 && unit <= 0x202e) || (unit >= 0x2066 && unit <= 0x2069);
    return control || reorders || (unit >= 0xd800 && unit < 0xe000) || unit >= 0xfffe;
}

static bool is_one_of(uint16_t unit, const char *characters) {
    return unit && unit < 0x80 && strchr(characters, unit);
}

static void append_escaped(Buffer *out, const uint16_t *units, size_t count, const char *kept,
                           const char *quoted) {
    static const char controls[] = "\b\t\n\f\r";
    static const char letters[] = "btnfr";
    for (size_t i = 0; i < count; i++) {
        uint16_t unit = units[i];
        if ((unit & 0xfc00) == 0xd800 && i + 1 < count && (units[i + 1] & 0xfc00) == 0xdc00) {
            utf8_encode(out, &units[i++], 2, UTF8_STANDARD);
        } else if (is_one_of(unit, quoted)) {
            buffer_format(out, "\\%c", unit);
        } else if (!is_unprintable(unit) || is_one_of(unit, kept)) {
            utf8_encode(out, &unit, 1, UTF8_STANDARD);
        } else if (is_one_of(unit, controls)) {
            buffer_format(out, "\\%c", letters[strchr(controls, unit) - controls]);
        } else {
            buffer_format(out, "\\u%04x", unit);
        }
    }
}

void escape_literal(Buffer *out, const uint16_t *units, size_t count, char quote) {
    append_escaped(out, units, count, "", (char[]){'\\', quote, 0});
}

void escape_text(Buffer *out, const char *bytes, size_t length, const char *kept) {
    AUTO_FREE uint16_t *units = reallocate(NULL, (length + 1) * sizeof *units);
    append_escaped(out, units, utf8_decode(bytes, length, units), kept, "");
}
