/* AES and GHASH on four blocks in each instruction. */
#include <immintrin.h>

typedef __m512i Lanes;
#define TARGET __attribute__((target("avx512f,avx512bw,aes,vaes,vpclmulqdq")))
#define LANES(name) _mm512_##name
#define AES_ROUND(name) _mm512_aes##name##_epi128
#define LANES_MULTIPLY _mm512_clmulepi64_epi128
#define broadcast _mm512_broadcast_i32x4

#include "vm/jit/x64/cipher_lanes.h"

TARGET size_t wide_aes(const AesKey *key, uint8_t *out, const uint8_t *in, size_t blocks) {
    return aes_loop(key, out, in, blocks, VECTORS_AT_ONCE);
}

TARGET size_t wide_counted(const AesKey *key, BlockNumber counter, uint8_t *out, const uint8_t *in,
                           size_t blocks) {
    return counted_loop(key, counter, out, in, blocks, VECTORS_AT_ONCE);
}

TARGET size_t wide_hash(__m128i *state, __m128i key, const uint8_t *in, size_t blocks) {
    return hash_loop(state, key, in, blocks, VECTORS_AT_ONCE);
}
