/* What ciphers.c and wide_ciphers.c share. */
#pragma once

#include <emmintrin.h>

#include "vm/jit/machine_codecs.h"

/* Enough independent work to hide the latency of a round or a product. */
enum { VECTORS_AT_ONCE = 4 };

/* x^127 + x^126 + x^121, as the high half of a block. The polynomial also has x^128 and 1. */
#define POLYVAL_HIGH_TERMS 0xc200000000000000U

static inline __m128i block_of(BlockNumber number) {
    return _mm_set_epi64x((int64_t)number.high, (int64_t)number.low);
}

/* The loops of cipher_lanes.h, on 512-bit vectors. Each turn takes WIDE_BLOCKS. */
enum { WIDE_BLOCKS = 4 * VECTORS_AT_ONCE };

size_t wide_aes(const AesKey *key, uint8_t *out, const uint8_t *in, size_t blocks);
size_t wide_counted(const AesKey *key, BlockNumber counter, uint8_t *out, const uint8_t *in,
                    size_t blocks);
size_t wide_hash(__m128i *state, __m128i key, const uint8_t *in, size_t blocks);
