#include "protocol/dump/base64.h"

#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void encode_group(char *out, const uint8_t *three) {
    uint32_t group = (uint32_t)three[0] << 16 | three[1] << 8 | three[2];
    out[0] = alphabet[group >> 18];
    out[1] = alphabet[group >> 12 & 63];
    out[2] = alphabet[group >> 6 & 63];
    out[3] = alphabet[group & 63];
}

void base64_encode(Buffer *out, const void *bytes, size_t length) {
    char *next = buffer_extend(out, (length + 2) / 3 * 4);
    const uint8_t *rest = bytes;
    for (; length >= 3; length -= 3, rest += 3, next += 4) {
        encode_group(next, rest);
    }
    if (length) {
        encode_group(next, (uint8_t[]){rest[0], length > 1 ? rest[1] : 0, 0});
        memset(next + length + 1, '=', 3 - length);
    }
}

bool base64_decode(Buffer *out, const char *text) {
    size_t length = strspn(text, alphabet);
    uint8_t values[128];
    for (size_t i = 0; i < 64; i++) {
        values[(int)alphabet[i]] = (uint8_t)i;
    }
    char *next = buffer_extend(out, length * 6 / 8);
    uint32_t pending = 0;
    for (size_t i = 0, bits = 0; i < length; i++) {
        pending = pending << 6 | values[(int)text[i]];
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            *next++ = (char)(pending >> bits);
        }
    }
    return !text[length + strspn(text + length, "=")];
}
