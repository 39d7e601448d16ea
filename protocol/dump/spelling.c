#include "protocol/dump/spelling.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/support/unicode.h"

#define MARK "\xef\xbf\xbd"

enum { UNIT_BYTES = sizeof MARK - 1, DIGITS = 4 };

/* A malformed byte counts, since it becomes U+FFFD. */
bool spelling_may_change(const char *bytes, size_t length) {
    uint8_t all = 0;
    for (size_t i = 0; i < length; i++) {
        all |= (uint8_t)bytes[i];
    }
    return all >= 0x80;
}

/* In the standard form, only a lone surrogate starts with these two bytes. */
static bool needs_spelling(const char *text) {
    return (text[0] == '\xed' && (uint8_t)text[1] >= 0xa0) || starts_with(text, MARK);
}

void spelling_encode(Buffer *out, const char *bytes, size_t length) {
    AUTO_BUFFER Buffer standard = {0};
    utf8_convert(&standard, bytes, length, UTF8_STANDARD);
    for (const char *next = buffer_text(&standard), *end = next + standard.length; next < end;) {
        if (needs_spelling(next)) {
            uint16_t units[UNIT_BYTES];
            utf8_decode(next, UNIT_BYTES, units);
            buffer_format(out, MARK "%04x", units[0]);
            next += UNIT_BYTES;
        } else {
            buffer_append_byte(out, *next++);
        }
    }
}

void spelling_decode(Buffer *out, const char *text) {
    for (const char *mark; (mark = strstr(text, MARK));) {
        char digits[DIGITS + 1] = {0};
        memcpy(digits, mark + UNIT_BYTES, strnlen(mark + UNIT_BYTES, DIGITS));
        bool is_spelt = strspn(digits, "0123456789abcdef") == DIGITS;
        uint16_t unit = is_spelt ? (uint16_t)strtoul(digits, NULL, 16) : 0xfffd;
        buffer_append(out, text, (size_t)(mark - text));
        utf8_encode(out, &unit, 1, UTF8_MODIFIED);
        text = mark + UNIT_BYTES + (is_spelt ? DIGITS : 0);
    }
    buffer_append_text(out, text);
}
