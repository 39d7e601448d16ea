/* The polynomial hash of strings and arrays: each element is added to 31 times the hash so far. */
#include "vm/jit/machine.h"
#include "vm/jit/runtime/routines.h"

enum { BASE = 31 };

/* The sums of this many interleaved lanes are independent. That is four vectors of eight, which
   hides the latency of a multiplication. */
enum { LANES = 32 };

/* A lane's elements lie LANES apart, so its own base is BASE to that power. The hash so far starts
   in the last lane, whose weight is 1. */
#define HASH_OF(name, c_type)                                                              \
    MACHINE_WIDE_VECTORS static uint32_t hash_##name(const c_type *elements, size_t count, \
                                                     uint32_t hash) {                      \
        if (count >= LANES) {                                                              \
            uint32_t sums[LANES] = {[LANES - 1] = hash};                                   \
            for (; count >= LANES; elements += LANES, count -= LANES) {                    \
                _Pragma("GCC unroll 32") for (size_t lane = 0; lane < LANES; lane++) {     \
                    sums[lane] = sums[lane] * LANE_BASE + (uint32_t)elements[lane];        \
                }                                                                          \
            }                                                                              \
            hash = 0;                                                                      \
            for (size_t lane = 0; lane < LANES; lane++) {                                  \
                hash = hash * BASE + sums[lane];                                           \
            }                                                                              \
        }                                                                                  \
        for (size_t i = 0; i < count; i++) {                                               \
            hash = hash * BASE + (uint32_t)elements[i];                                    \
        }                                                                                  \
        return hash;                                                                       \
    }

static const uint32_t LANE_BASE = 0x7dd7bc01; /* modulo 2^32 */

HASH_OF(unsigned_bytes, uint8_t)
HASH_OF(signed_bytes, int8_t)
HASH_OF(chars, uint16_t)
HASH_OF(shorts, int16_t)
HASH_OF(ints, int32_t)

/* The result is zero-extended, so that no hash can be taken for ROUTINE_DECLINES. */
int64_t routine_hash_elements(const Object *array, int32_t start, int32_t count, int32_t hash,
                              int32_t type) {
    if (!array || start < 0 || count < 0) {
        return ROUTINE_DECLINES;
    }
    const Class *class = object_class(array);
    Type held = class_is_array(class) ? class->element_type : TYPE_VOID;
    bool packs_chars = type == TYPE_CHAR && held == TYPE_BYTE;
    bool fits = packs_chars || held == (type == TYPE_BOOLEAN ? TYPE_BYTE : (Type)type);
    if (!fits || start > (array_length(array) >> packs_chars) - count) {
        return ROUTINE_DECLINES;
    }
    switch (type) {
    case TYPE_BOOLEAN:
        return hash_unsigned_bytes(ELEMENTS(uint8_t, array) + start, count, hash);
    case TYPE_BYTE:
        return hash_signed_bytes(ELEMENTS(int8_t, array) + start, count, hash);
    case TYPE_CHAR:
        return hash_chars(ELEMENTS(uint16_t, array) + start, count, hash);
    case TYPE_SHORT:
        return hash_shorts(ELEMENTS(int16_t, array) + start, count, hash);
    case TYPE_INT:
        return hash_ints(ELEMENTS(int32_t, array) + start, count, hash);
    default:
        return ROUTINE_DECLINES;
    }
}
