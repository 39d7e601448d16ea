/* Base64, eight groups in each 256-bit vector. The last, partial vector goes through a buffer. */
#include <immintrin.h>
#include <string.h>

#include "protocol/support/base.h"
#include "vm/jit/machine_codecs.h"

#define TARGET __attribute__((target("avx2")))

typedef uint8_t Bytes __attribute__((vector_size(32)));
typedef uint32_t Groups __attribute__((vector_size(32)));

enum { GROUPS = sizeof(Groups) / BASE64_DIGITS, PACKED_SIZE = GROUPS * BASE64_BYTES };
/* The value of the first digit of each kind. */
enum { LOWER_CASE = 26, DECIMAL = 52, LAST_DIGITS = 62 };

/* Each group's three bytes as a 24-bit number. */
TARGET static inline Groups unpack(const uint8_t *bytes) {
    /* The upper half is loaded four bytes early, so that nothing is read past the end. */
    __m256i halves = _mm256_loadu2_m128i((const void *)(bytes + 8), (const void *)bytes);
    __m256i order = _mm256_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1, //
                                     6, 5, 4, -1, 9, 8, 7, -1, 12, 11, 10, -1, 15, 14, 13, -1);
    return (Groups)_mm256_shuffle_epi8(halves, order);
}

TARGET static inline void pack(uint8_t *bytes, Groups groups) {
    __m256i order = _mm256_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1, //
                                     2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
    __m256i packed = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8((__m256i)groups, order),
                                                 _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    _mm_storeu_si128((void *)bytes, _mm256_castsi256_si128(packed));
    _mm_storel_epi64((void *)(bytes + sizeof(__m128i)), _mm256_extracti128_si256(packed, 1));
}

/* All ones in the lanes from `first` to `last`. */
TARGET static inline Bytes within(Bytes lanes, uint8_t first, uint8_t last) {
    return (Bytes)(lanes - first <= (uint8_t)(last - first));
}

TARGET static inline void encode_vector(uint8_t *out, const uint8_t *bytes, uint8_t digit_62,
                                        uint8_t digit_63) {
    Groups bits = unpack(bytes);
    Bytes values = (Bytes)(bits >> 18 | (bits >> 4 & 0x3f00) | (bits << 10 & 0x3f0000) |
                           (bits << 24 & 0x3f000000));
    Bytes digits = (within(values, 0, LOWER_CASE - 1) & (values + 'A')) |
                   (within(values, LOWER_CASE, DECIMAL - 1) & (values - LOWER_CASE + 'a')) |
                   (within(values, DECIMAL, LAST_DIGITS - 1) & (values - DECIMAL + '0')) |
                   ((Bytes)(values == LAST_DIGITS) & digit_62) |
                   ((Bytes)(values == LAST_DIGITS + 1) & digit_63);
    memcpy(out, &digits, sizeof digits);
}

TARGET void machine_base64_encode(uint8_t *digits, const uint8_t *bytes, size_t groups,
                                  const char *last_digits) {
    uint8_t digit_62 = last_digits[0];
    uint8_t digit_63 = last_digits[1];
    for (; groups >= GROUPS; groups -= GROUPS, digits += sizeof(Bytes), bytes += PACKED_SIZE) {
        encode_vector(digits, bytes, digit_62, digit_63);
    }
    uint8_t buffer[sizeof(Bytes)] = {0};
    memcpy(buffer, bytes, groups * BASE64_BYTES);
    encode_vector(buffer, buffer, digit_62, digit_63);
    memcpy(digits, buffer, groups * BASE64_DIGITS);
}

/* Returns how many of the first groups have only digits. */
TARGET static inline size_t decode_vector(Groups *bits, const uint8_t *in, uint8_t digit_62,
                                          uint8_t digit_63) {
    Bytes digits;
    memcpy(&digits, in, sizeof digits);
    Bytes upper = within(digits, 'A', 'Z');
    Bytes lower = within(digits, 'a', 'z');
    Bytes decimal = within(digits, '0', '9');
    Bytes is_62 = (Bytes)(digits == digit_62);
    Bytes is_63 = (Bytes)(digits == digit_63);
    Bytes values = (upper & (digits - 'A')) | (lower & (digits - 'a' + LOWER_CASE)) |
                   (decimal & (digits - '0' + DECIMAL)) | (is_62 & LAST_DIGITS) |
                   (is_63 & (LAST_DIGITS + 1));
    /* Joins neighbours, the first as the higher: six bits into 12, and those into 24. */
    __m256i pairs = _mm256_maddubs_epi16((__m256i)values, _mm256_set1_epi16(1 << 8 | 1 << 6));
    *bits = (Groups)_mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 1 << 12));
    uint32_t others = ~_mm256_movemask_epi8((__m256i)(upper | lower | decimal | is_62 | is_63));
    return others ? __builtin_ctz(others) / BASE64_DIGITS : GROUPS;
}

TARGET size_t machine_base64_decode(uint8_t *bytes, const uint8_t *digits, size_t groups,
                                    const char *last_digits) {
    uint8_t digit_62 = last_digits[0];
    uint8_t digit_63 = last_digits[1];
    Groups bits;
    size_t done = 0;
    while (done + GROUPS <= groups &&
           decode_vector(&bits, digits + done * BASE64_DIGITS, digit_62, digit_63) == GROUPS) {
        pack(bytes + done * BASE64_BYTES, bits);
        done += GROUPS;
    }
    uint8_t buffer[sizeof(Bytes)] = {0};
    memcpy(buffer, digits + done * BASE64_DIGITS, SMALLER(groups - done, GROUPS) * BASE64_DIGITS);
    size_t rest = decode_vector(&bits, buffer, digit_62, digit_63);
    pack(buffer, bits);
    memcpy(bytes + done * BASE64_BYTES, buffer, rest * BASE64_BYTES);
    return done + rest;
}
