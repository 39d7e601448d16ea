/* BigInteger's inner loops, on 64-bit limbs where the library has 32-bit words. */
#include <string.h>

#include "vm/jit/runtime/routines.h"

/* Beyond this the library splits its operands, unless only one of them is long. */
enum { MOST_LIMBS = 1024 };

typedef uint64_t Limb;

/* Limb 0 is the least significant; `end` is past the last word. */
static Limb limb_at(const uint32_t *end, int32_t length, int32_t index) {
    Limb high = 2 * index + 1 < length ? end[-2 * index - 2] : 0;
    return high << 32 | end[-2 * index - 1];
}

static int32_t read_limbs(const Object *array, int32_t length, Limb *limbs) {
    int32_t count = (length + 1) / 2;
    for (int32_t i = 0; i < count; i++) {
        limbs[i] = limb_at(ELEMENTS(uint32_t, array) + length, length, i);
    }
    return count;
}

static void write_limbs(Object *array, int32_t length, const Limb *limbs) {
    for (int32_t i = 0; i < length; i++) {
        ELEMENTS(uint32_t, array)[length - 1 - i] = (uint32_t)(limbs[i / 2] >> (i % 2 * 32));
    }
}

static Limb add_product(Limb *sum, const Limb *value, int32_t count, Limb factor) {
    Limb carry = 0;
    for (int32_t i = 0; i < count; i++) {
        __uint128_t product = (__uint128_t)value[i] * factor + sum[i] + carry;
        sum[i] = (Limb)product;
        carry = product >> 64;
    }
    return carry;
}

static bool has_words(const Object *array, int32_t length) {
    return array && length > 0 && length <= array_length(array);
}

int64_t routine_multiply(const Object *left, int32_t left_length, const Object *right,
                         int32_t right_length, Object *product) {
    if (left_length < right_length) {
        return routine_multiply(right, right_length, left, left_length, product);
    }
    int32_t length = left_length + right_length;
    if (!has_words(left, left_length) || !has_words(right, right_length) ||
        !has_words(product, length)) {
        return ROUTINE_DECLINES;
    }
    Limb small[MOST_LIMBS];
    size_t needed = (size_t)length + left_length / 2 + 4;
    AUTO_FREE Limb *large = needed > MOST_LIMBS ? reallocate(NULL, needed * sizeof(Limb)) : NULL;
    Limb *limbs = large ? large : small;
    int32_t count = read_limbs(left, left_length, limbs);
    Limb *sum = memset(limbs + count, 0, count * sizeof(Limb));
    for (int32_t i = 0; 2 * i < right_length; i++) {
        sum[i + count] =
            add_product(sum + i, limbs, count,
                        limb_at(ELEMENTS(uint32_t, right) + right_length, right_length, i));
    }
    write_limbs(product, length, sum);
    return 0;
}

int64_t routine_square(const Object *value, int32_t length, Object *square, int32_t square_length) {
    return square_length == 2 * length ? routine_multiply(value, length, value, length, square)
                                       : ROUTINE_DECLINES;
}

static Limb swap_words(Limb limb) {
    return limb << 32 | limb >> 32;
}

/* `offset` counts words from the end of `sum`. The carry may be any word, so it is zero-extended.
 */
int64_t routine_multiply_add(Object *sum, const Object *value, int32_t offset, int32_t length,
                             int32_t factor) {
    if (length <= 0) {
        return 0;
    }
    if (!has_words(value, length) || offset < 0 || !has_words(sum, offset + length)) {
        return ROUTINE_DECLINES;
    }
    uint32_t *out = ELEMENTS(uint32_t, sum) + array_length(sum) - offset - length;
    const uint32_t *in = ELEMENTS(uint32_t, value);
    Limb carry = 0;
    for (; length >= 2; length -= 2) {
        Limb words[2];
        memcpy(&words[0], in + length - 2, sizeof(Limb));
        memcpy(&words[1], out + length - 2, sizeof(Limb));
        __uint128_t product =
            (__uint128_t)swap_words(words[0]) * (uint32_t)factor + swap_words(words[1]) + carry;
        words[1] = swap_words((Limb)product);
        memcpy(out + length - 2, &words[1], sizeof(Limb));
        carry = product >> 64;
    }
    if (length) {
        carry += (Limb)in[0] * (uint32_t)factor + out[0];
        out[0] = (uint32_t)carry;
        carry >>= 32;
    }
    return (int64_t)carry;
}

/* Returns the borrow. */
static bool subtract(Limb *difference, const Limb *left, const Limb *right, int32_t count) {
    bool borrow = false;
    for (int32_t i = 0; i < count; i++) {
        __uint128_t wide = (__uint128_t)left[i] - right[i] - borrow;
        difference[i] = (Limb)wide;
        borrow = wide >> 64;
    }
    return borrow;
}

/* Each round adds one limb's product, and the multiple of the modulus that clears the lowest limb.
   The library's operands are below the modulus, so the sum ends below twice that. */
int64_t routine_montgomery(const Object *left, const Object *right, const Object *modulus,
                           int32_t length, int64_t inverse, Object *product) {
    if (length % 2 || length > MOST_LIMBS / 2 || !has_words(left, length) ||
        !has_words(right, length) || !has_words(modulus, length) || !has_words(product, length)) {
        return ROUTINE_DECLINES;
    }
    Limb limbs[MOST_LIMBS];
    int32_t count = read_limbs(left, length, limbs);
    Limb *divisor = limbs + count;
    read_limbs(modulus, length, divisor);
    Limb *sum = memset(divisor + count, 0, count * sizeof(Limb));
    __uint128_t top = 0;
    for (int32_t i = 0; i < count; i++, sum++) {
        top +=
            add_product(sum, limbs, count, limb_at(ELEMENTS(uint32_t, right) + length, length, i));
        top += add_product(sum, divisor, count, *sum * (Limb)inverse);
        sum[count] = (Limb)top;
        top >>= 64;
    }
    bool is_reduced = subtract(limbs, sum, divisor, count) && !top;
    write_limbs(product, length, is_reduced ? sum : limbs);
    return 0;
}
