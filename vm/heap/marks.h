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

static inline void marks_set_run(Marks marks, Reference first, size_t count) {
    uint64_t *word = &marks[first / MARKS_PER_WORD];
    size_t shift = first % MARKS_PER_WORD;
    while (UNLIKELY(shift + count >= MARKS_PER_WORD)) {
        *word++ |= ~(uint64_t)0 << shift;
        count -= MARKS_PER_WORD - shift;
        shift = 0;
    }
    *word |= (((uint64_t)1 << count) - 1) << shift;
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
