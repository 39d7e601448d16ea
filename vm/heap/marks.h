/* A bitmap beside the heap, with one bit for each word; a Reference is a bit's index. */
#pragma once

#include "vm/heap/spaces.h"

typedef uint64_t *Marks;

enum { MARKS_PER_WORD = 64 };

/* All clear; at a safepoint. Only the parts that are used cost memory. */
Marks marks_new(void);
void marks_free(Marks marks);

static inline bool marks_test(const uint64_t *marks, Reference bit) {
    return marks[bit / MARKS_PER_WORD] >> bit % MARKS_PER_WORD & 1;
}

static inline void marks_set(Marks marks, Reference bit) {
    marks[bit / MARKS_PER_WORD] |= (uint64_t)1 << bit % MARKS_PER_WORD;
}

/* ---- A full collection moves the heap in chunks, and must know where each one's first object
   starts. So marking notes the end of each object that reaches into a later chunk. ---- */

/* Small enough to stay in the cache between its updating and its moving. */
enum { CHUNK_SHIFT = 18, CHUNK_COUNT = 1 << (32 + REFERENCE_SHIFT - CHUNK_SHIFT) };

/* By chunk; 0 unless a marked object covers its first word and starts before it. */
extern Reference chunk_overhangs[CHUNK_COUNT];

void marks_forget_overhangs(void);
void marks_set_long_object(Marks marks, Reference first, size_t words);

ALWAYS_INLINE void marks_add(uint64_t *word, uint64_t bits, bool is_shared) {
    if (is_shared) {
        __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
    } else {
        *word |= bits;
    }
}

/* Marks each of its words. */
ALWAYS_INLINE void marks_set_object(Marks marks, Reference first, size_t size, bool is_shared) {
    size_t words = size >> REFERENCE_SHIFT;
    size_t shift = first % MARKS_PER_WORD;
    if (UNLIKELY(shift + words >= MARKS_PER_WORD)) {
        marks_set_long_object(marks, first, words);
    } else {
        marks_add(&marks[first / MARKS_PER_WORD], (((uint64_t)1 << words) - 1) << shift, is_shared);
    }
}

/* The first address from `place` whose bit has this value, or `end`. */
static inline char *marks_find(const uint64_t *marks, bool value, char *place, char *end) {
    uint64_t flip = value ? 0 : ~(uint64_t)0;
    for (size_t bit = (uintptr_t)place >> REFERENCE_SHIFT; bit < (uintptr_t)end >> REFERENCE_SHIFT;
         bit = (bit | (MARKS_PER_WORD - 1)) + 1) {
        uint64_t rest = (marks[bit / MARKS_PER_WORD] ^ flip) >> bit % MARKS_PER_WORD;
        if (rest) {
            char *found = (char *)((bit + (size_t)__builtin_ctzll(rest)) << REFERENCE_SHIFT);
            return SMALLER(found, end);
        }
    }
    return end;
}
