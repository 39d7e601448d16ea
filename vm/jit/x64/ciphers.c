/* AES and GHASH. A message goes through the widest loop that the processor has, what is left
   through the 128-bit one, and the last blocks one by one. */
#include <cpuid.h>
#include <immintrin.h>
#include <pthread.h>

typedef __m128i Lanes;
#define TARGET __attribute__((target("avx,aes,pclmul")))
#define LANES(name) _mm_##name
#define AES_ROUND(name) _mm_aes##name##_si128
#define LANES_MULTIPLY _mm_clmulepi64_si128
#define broadcast(block) (block)

#include "vm/jit/x64/cipher_lanes.h"

static bool has_wide_ciphers;

/* clang's __builtin_cpu_supports does not know VAES. */
static void detect_wide_ciphers(void) {
    const unsigned structured_features = 7;
    unsigned unused;
    unsigned features;
    has_wide_ciphers =
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("vpclmulqdq") &&
        __get_cpuid_count(structured_features, 0, &unused, &unused, &features, &unused) &&
        features & bit_VAES;
}

bool machine_has_ciphers(void) {
    static pthread_once_t detected = PTHREAD_ONCE_INIT;
    pthread_once(&detected, detect_wide_ciphers);
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
}

static bool goes_wide(size_t blocks) {
    return blocks >= WIDE_BLOCKS && has_wide_ciphers;
}

TARGET void machine_aes(const AesKey *key, uint8_t *out, const uint8_t *in, size_t blocks) {
    size_t done = goes_wide(blocks) ? wide_aes(key, out, in, blocks) : 0;
    done += aes_loop(key, out + done * AES_BLOCK, in + done * AES_BLOCK, blocks - done,
                     VECTORS_AT_ONCE);
    aes_loop(key, out + done * AES_BLOCK, in + done * AES_BLOCK, blocks - done, 1);
}

TARGET void machine_aes_chained(const AesKey *key, uint8_t *chain, uint8_t *out, const uint8_t *in,
                                size_t blocks) {
    Lanes state = load(chain, 0);
    for (size_t block = 0; block < blocks; block++) {
        state ^= load(in, block);
        run_rounds(key, false, &state, 1);
        store(out, block, state);
    }
    store(chain, 0, state);
}

TARGET void machine_aes_counted(const AesKey *key, BlockNumber counter, uint8_t *out,
                                const uint8_t *in, size_t blocks) {
    size_t done = goes_wide(blocks) ? wide_counted(key, counter, out, in, blocks) : 0;
    done +=
        counted_loop(key, (BlockNumber){counter.high, counter.low + done}, out + done * AES_BLOCK,
                     in + done * AES_BLOCK, blocks - done, VECTORS_AT_ONCE);
    counted_loop(key, (BlockNumber){counter.high, counter.low + done}, out + done * AES_BLOCK,
                 in + done * AES_BLOCK, blocks - done, 1);
}

/* GHASH's key times x is the key for POLYVAL. */
static __m128i polyval_key(BlockNumber key) {
    uint64_t overflow = -(key.high >> 63);
    return block_of((BlockNumber){(key.high << 1 | key.low >> 63) ^ (overflow & POLYVAL_HIGH_TERMS),
                                  key.low << 1 ^ (overflow & 1)});
}

TARGET BlockNumber machine_ghash(BlockNumber state, BlockNumber key, const uint8_t *in,
                                 size_t blocks) {
    __m128i sum = block_of(state);
    __m128i factor = polyval_key(key);
    size_t done = goes_wide(blocks) ? wide_hash(&sum, factor, in, blocks) : 0;
    done += hash_loop(&sum, factor, in + done * AES_BLOCK, blocks - done, VECTORS_AT_ONCE);
    hash_loop(&sum, factor, in + done * AES_BLOCK, blocks - done, 1);
    return (BlockNumber){_mm_extract_epi64(sum, 1), _mm_extract_epi64(sum, 0)};
}
