/* Folding for reflected CRCs, by carry-less products on 512-bit vectors (Gopal and others, "Fast
   CRC Computation for Generic Polynomials Using PCLMULQDQ Instruction"). */
#include <immintrin.h>

#include "vm/jit/machine_codecs.h"

enum { VECTORS = CRC_FOLDED_SIZE / sizeof(__m512i) };

__attribute__((target("avx512f,vpclmulqdq"))) static size_t
fold(uint8_t *folded, CrcFactors factors, uint32_t state, const uint8_t *bytes, size_t count) {
    __m512i both = _mm512_broadcast_i32x4(_mm_set_epi64x(factors.second, factors.first));
    __m512i sums[VECTORS];
    for (size_t v = 0; v < VECTORS; v++) {
        sums[v] = _mm512_loadu_si512(bytes + v * sizeof *sums);
    }
    sums[0] ^= _mm512_zextsi128_si512(_mm_cvtsi32_si128((int)state));
    size_t done = CRC_FOLDED_SIZE;
    for (; done + CRC_FOLDED_SIZE <= count; done += CRC_FOLDED_SIZE) {
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++) {
            sums[v] = _mm512_clmulepi64_epi128(sums[v], both, 0x00) ^
                      _mm512_clmulepi64_epi128(sums[v], both, 0x11) ^
                      _mm512_loadu_si512(bytes + done + v * sizeof *sums);
        }
    }
    for (size_t v = 0; v < VECTORS; v++) {
        _mm512_storeu_si512(folded + v * sizeof *sums, sums[v]);
    }
    return done;
}

size_t machine_fold_crc(uint8_t *folded, CrcFactors factors, uint32_t state, const uint8_t *bytes,
                        size_t count) {
    /* Anything shorter is not worth the second pass, over what has been folded. */
    bool folds = count >= (size_t)2 * CRC_FOLDED_SIZE && __builtin_cpu_supports("avx512f") &&
                 __builtin_cpu_supports("vpclmulqdq");
    return folds ? fold(folded, factors, state, bytes, count) : 0;
}
