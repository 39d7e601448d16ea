#include "protocol/dump/base64.h"

#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(Buffer *out, const void *bytes, size_t length) {
    char *next = buffer_extend(out, (length + 2) / 3 * 4);
    for (size_t done = 0; done < length; done += 3) {
        uint8_t three[3] = {0};
        size_t count = SMALLER(length - done, 3);
        memcpy(three, (const char *)bytes + done, count);
        uint32_t group = (uint32_t)three[0] << 16 | three[1] << 8 | three[2];
        for (size_t i = 0; i < 4; i++) {
            *next++ = i <= count ? alphabet[group >> (18 - 6 * i) & 63] : '=';
        }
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
