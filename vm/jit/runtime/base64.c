/* The inner loops of java.util.Base64, which deal in whole groups only. */
#include "vm/jit/machine_codecs.h"
#include "vm/jit/runtime/codecs.h"

static const char *last_digits(bool for_url) {
    return for_url ? "-_" : "+/";
}

int64_t routine_base64_encode(const Object *in, int32_t from, int32_t end, Object *out, int32_t to,
                              int32_t for_url) {
    int64_t count = (int64_t)end - from;
    int64_t groups = count / BASE64_BYTES;
    if (in == out || count % BASE64_BYTES || !has_range(in, from, count) ||
        !has_range(out, to, groups * BASE64_DIGITS)) {
        return ROUTINE_DECLINES;
    }
    machine_base64_encode(ELEMENTS(uint8_t, out) + to, ELEMENTS(uint8_t, in) + from, groups,
                          last_digits(for_url));
    return 0;
}

int64_t routine_base64_decode(const Object *in, int32_t from, int32_t end, Object *out, int32_t to,
                              int32_t for_url) {
    int64_t count = (int64_t)end - from;
    if (in == out || !has_range(in, from, count) || !has_range(out, to, 0)) {
        return ROUTINE_DECLINES;
    }
    /* Padding and line breaks take no room in the output, so it may be too short for all groups. */
    size_t groups = count / BASE64_DIGITS;
    size_t room = (array_length(out) - to) / BASE64_BYTES;
    const uint8_t *digits = ELEMENTS(uint8_t, in) + from;
    if (groups > room &&
        machine_base64_decode((uint8_t[BASE64_BYTES]){0}, digits + room * BASE64_DIGITS, 1,
                              last_digits(for_url))) {
        return ROUTINE_DECLINES;
    }
    groups = machine_base64_decode(ELEMENTS(uint8_t, out) + to, digits, SMALLER(groups, room),
                                   last_digits(for_url));
    return (int64_t)groups * BASE64_BYTES;
}
