/* The loops of AES and GHASH, for vectors of any width. Each 128-bit lane holds one block.

   The file that includes this has defined:
     Lanes, TARGET       the vector's type, and the attribute that allows its instructions
     LANES(name)         the name of an instruction's intrinsic at that width
     AES_ROUND(name), LANES_MULTIPLY    the same for a round, and for the carry-less product
     broadcast(block)    a vector with the block in every lane

   A loop takes `vectors` vectors at each turn, which must be a constant. It does whole turns only,
   and returns how many blocks that was. */
#pragma once

#include <immintrin.h>
#include <string.h>

#include "vm/jit/x64/ciphers.h"

#define INLINE TARGET __attribute__((always_inline)) static inline
#define EACH_VECTOR(v, vectors) _Pragma("GCC unroll 4") for (size_t v = 0; v < (vectors); v++)

enum { LANE_COUNT = sizeof(Lanes) / AES_BLOCK };

typedef union Blocks {
    Lanes lanes;
    __m128i block[LANE_COUNT];
} Blocks;

INLINE Lanes load(const uint8_t *bytes, size_t vector) {
    Lanes lanes;
    memcpy(&lanes, bytes + vector * sizeof lanes, sizeof lanes);
    return lanes;
}

INLINE void store(uint8_t *bytes, size_t vector, Lanes lanes) {
    memcpy(bytes + vector * sizeof lanes, &lanes, sizeof lanes);
}

/* Between a block in memory and its number. */
INLINE Lanes reverse_bytes(Lanes lanes) {
    __m128i order = _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    return LANES(shuffle_epi8)(lanes, broadcast(order));
}

/* ---- AES ---- */

INLINE Lanes round_key(const uint32_t *words) {
    __m128i order = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    return broadcast(_mm_shuffle_epi8(_mm_loadu_si128((const void *)words), order));
}

INLINE void run_rounds(const AesKey *key, bool decrypts, Lanes *state, size_t vectors) {
    Lanes added = round_key(key->round_keys);
    EACH_VECTOR (v, vectors) {
        state[v] ^= added;
    }
    for (size_t round = 1; round < key->rounds; round++) {
        added = round_key(key->round_keys + round * ROUND_KEY_WORDS);
        EACH_VECTOR (v, vectors) {
            state[v] = decrypts ? AES_ROUND(dec)(state[v], added) : AES_ROUND(enc)(state[v], added);
        }
    }
    added = round_key(key->last_key);
    EACH_VECTOR (v, vectors) {
        state[v] =
            decrypts ? AES_ROUND(declast)(state[v], added) : AES_ROUND(enclast)(state[v], added);
    }
}

INLINE size_t aes_loop(const AesKey *key, uint8_t *out, const uint8_t *in, size_t blocks,
                       size_t vectors) {
    size_t done = 0;
    for (; done + vectors * LANE_COUNT <= blocks; done += vectors * LANE_COUNT) {
        Lanes state[VECTORS_AT_ONCE];
        EACH_VECTOR (v, vectors) {
            state[v] = load(in + done * AES_BLOCK, v);
        }
        if (key->decrypts) {
            run_rounds(key, true, state, vectors);
        } else {
            run_rounds(key, false, state, vectors);
        }
        EACH_VECTOR (v, vectors) {
            store(out + done * AES_BLOCK, v, state[v]);
        }
    }
    return done;
}

INLINE size_t counted_loop(const AesKey *key, BlockNumber counter, uint8_t *out, const uint8_t *in,
                           size_t blocks, size_t vectors) {
    Blocks first;
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        first.block[lane] = block_of((BlockNumber){counter.high, counter.low + lane});
    }
    Lanes counters = first.lanes;
    Lanes step = broadcast(block_of((BlockNumber){0, LANE_COUNT}));
    size_t done = 0;
    for (; done + vectors * LANE_COUNT <= blocks; done += vectors * LANE_COUNT) {
        Lanes stream[VECTORS_AT_ONCE];
        EACH_VECTOR (v, vectors) {
            stream[v] = reverse_bytes(counters);
            counters = LANES(add_epi64)(counters, step);
        }
        run_rounds(key, false, stream, vectors);
        EACH_VECTOR (v, vectors) {
            store(out + done * AES_BLOCK, v, stream[v] ^ load(in + done * AES_BLOCK, v));
        }
    }
    return done;
}

/* ---- GHASH, computed as POLYVAL on reversed blocks (RFC 8452, appendix A) ---- */

/* A sum of 256-bit products, in three parts that overlap by half. */
typedef struct Product {
    Lanes low, middle, high;
} Product;

INLINE void add_product(Product *sum, Lanes left, Lanes right) {
    sum->low ^= LANES_MULTIPLY(left, right, 0x00);
    sum->middle ^= LANES_MULTIPLY(left, right, 0x01) ^ LANES_MULTIPLY(left, right, 0x10);
    sum->high ^= LANES_MULTIPLY(left, right, 0x11);
}

/* One step of Montgomery reduction: divides by x^64, modulo the field's polynomial. */
INLINE Lanes fold(Lanes part) {
    Lanes polynomial = broadcast(block_of((BlockNumber){0, POLYVAL_HIGH_TERMS}));
    return LANES(shuffle_epi32)(part, _MM_PERM_BADC) ^ LANES_MULTIPLY(part, polynomial, 0x00);
}

INLINE Lanes reduce(Product product) {
    return product.high ^ fold(product.middle ^ fold(product.low));
}

INLINE Lanes multiply(Lanes left, Lanes right) {
    Product product = {0};
    add_product(&product, left, right);
    return reduce(product);
}

/* The key's powers, from that of a whole turn's blocks down to the first. */
INLINE void compute_powers(Lanes *powers, __m128i key, size_t vectors) {
    Blocks lowest = {broadcast(key)};
    Blocks power = lowest;
    for (size_t lane = LANE_COUNT - 1; lane > 0; lane--) {
        power.lanes = multiply(power.lanes, broadcast(key));
        lowest.block[lane - 1] = power.block[0];
    }
    powers[vectors - 1] = lowest.lanes;
    for (size_t v = vectors - 1; v > 0; v--) {
        powers[v - 1] = multiply(powers[v], power.lanes);
    }
}

INLINE size_t hash_loop(__m128i *state, __m128i key, const uint8_t *in, size_t blocks,
                        size_t vectors) {
    if (blocks < vectors * LANE_COUNT) {
        return 0;
    }
    Lanes powers[VECTORS_AT_ONCE];
    compute_powers(powers, key, vectors);
    /* Each lane keeps a sum of its own, which moves on by the highest power at every turn. */
    Lanes highest = broadcast((Blocks){powers[0]}.block[0]);
    Blocks sums = {0};
    sums.block[0] = *state;
    size_t done = 0;
    for (; done + vectors * LANE_COUNT <= blocks; done += vectors * LANE_COUNT) {
        Product product = {0};
        EACH_VECTOR (v, vectors) {
            add_product(&product, reverse_bytes(load(in + done * AES_BLOCK, v)), powers[v]);
        }
        add_product(&product, sums.lanes, highest);
        sums.lanes = reduce(product);
    }
    *state = sums.block[0];
    for (size_t lane = 1; lane < LANE_COUNT; lane++) {
        *state ^= sums.block[lane];
    }
    return done;
}
