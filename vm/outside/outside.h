/* The one door by which the outside world reaches a program: time, identity hashes, native code and
   memory outside the heap. Whatever can differ between two runs of a program, apart from the order
   of its threads, passes through here. Nothing here collects or throws. */
#pragma once

#include <ffi.h>
#include <time.h>

#include "vm/core/types.h"

/* ---- Time ---- */

/* System.nanoTime. */
int64_t outside_nano_time(void);
/* Since 1970. */
struct timespec outside_time_of_day(void);
int64_t outside_milliseconds(void);

/* ---- The machine ---- */

unsigned outside_processors(void);
/* As getloadavg. */
int outside_load_average(double *averages, int count);

/* ---- Identity hashes ---- */

/* The state of a sequence of hashes. Each thread has its own, so hashing shares no cache line. */
typedef uint32_t HashSequence;

HashSequence outside_new_hash_sequence(void);
/* Never 0, and fits in `bits`. */
uint32_t outside_next_hash(HashSequence *sequence, unsigned bits);

/* ---- Native code. The calling thread is outside; see threads/thread.h. ---- */

enum { MOST_WORD_ARGUMENTS = 12 };

/* Calls a function whose arguments and result are all integers or pointers, without libffi's cost.
   `words` has room for MOST_WORD_ARGUMENTS. In the 64-bit C calling conventions each such argument
   takes one register or stack slot, and a function ignores surplus ones. */
static inline int64_t outside_call_with_words(void *function, const Value *words, unsigned count) {
    typedef int64_t Word;
    typedef Word Short(Word, Word, Word, Word, Word, Word);
    typedef Word Long(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
    const Word *w = &words->j;
    return count <= 6 ? ((Short *)function)(w[0], w[1], w[2], w[3], w[4], w[5])
                      : ((Long *)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
                                           w[9], w[10], w[11]);
}

/* Calls any other. */
Value outside_call(void *function, ffi_cif *interface, Value *arguments);

/* ---- Memory outside the heap, which a program knows by addresses ---- */

/* As malloc, realloc and free. */
int64_t outside_allocate(size_t size);
int64_t outside_reallocate(int64_t address, size_t size);
void outside_free(int64_t address);

/* Where the bytes at a program's address lie, for Unsafe's builtins. The compiler's expansions of
   those builtins use the address as it is. */
static inline void *outside_memory(int64_t address) {
    return (void *)(uintptr_t)address;
}
