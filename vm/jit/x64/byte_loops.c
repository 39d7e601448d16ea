/* Loops over bytes and characters. They use 128-bit vectors, as most strings are short. */
#include <nmmintrin.h>
#include <string.h>

#include "vm/jit/machine.h"

enum { VECTOR_BYTES = sizeof(__m128i), VECTOR_CHARACTERS = VECTOR_BYTES / 2, ALL_LANES = 0xffff };

static __m128i load_vector(const void *bytes) {
    return _mm_loadu_si128(bytes);
}

size_t machine_first_difference(const uint8_t *first, const uint8_t *second, size_t size) {
    size_t place = 0;
    for (; place + VECTOR_BYTES <= size; place += VECTOR_BYTES) {
        unsigned same = _mm_movemask_epi8(
            _mm_cmpeq_epi8(load_vector(first + place), load_vector(second + place)));
        if (same != ALL_LANES) {
            return place + __builtin_ctz(~same);
        }
    }
    while (place < size && first[place] == second[place]) {
        place++;
    }
    return place;
}

size_t machine_count_positives(const int8_t *bytes, size_t count) {
    size_t i = 0;
    while (i + VECTOR_BYTES <= count && !_mm_movemask_epi8(load_vector(bytes + i))) {
        i += VECTOR_BYTES;
    }
    while (i < count && bytes[i] >= 0) {
        i++;
    }
    return i;
}

void machine_widen(uint16_t *wide, const uint8_t *narrow, size_t count) {
    size_t i = 0;
    for (; i + VECTOR_CHARACTERS <= count; i += VECTOR_CHARACTERS) {
        __m128i some = _mm_loadl_epi64((const void *)(narrow + i));
        _mm_storeu_si128((void *)(wide + i), _mm_unpacklo_epi8(some, _mm_setzero_si128()));
    }
    for (; i < count; i++) {
        wide[i] = narrow[i];
    }
}

size_t machine_narrow(uint8_t *narrow, const uint16_t *wide, size_t count) {
    size_t i = 0;
    for (; i + VECTOR_CHARACTERS <= count; i += VECTOR_CHARACTERS) {
        __m128i some = load_vector(wide + i);
        __m128i high_bytes = _mm_srli_epi16(some, 8);
        if (_mm_movemask_epi8(_mm_cmpeq_epi8(high_bytes, _mm_setzero_si128())) != ALL_LANES) {
            break;
        }
        _mm_storel_epi64((void *)(narrow + i), _mm_packus_epi16(some, some));
    }
    for (; i < count && wide[i] <= UINT8_MAX; i++) {
        narrow[i] = (uint8_t)wide[i];
    }
    return i;
}

__attribute__((target("sse4.2"))) uint32_t machine_crc32c(uint32_t crc, const uint8_t *bytes,
                                                          size_t count) {
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= count; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        crc = (uint32_t)_mm_crc32_u64(crc, word);
    }
    for (; i < count; i++) {
        crc = _mm_crc32_u8(crc, bytes[i]);
    }
    return crc;
}
