/* The one door by which the outside world reaches a program: time, identity hashes, native code
   and, in raw_memory.h, memory outside the heap. Whatever can differ between two runs of a program,
   apart from the order of its threads, passes through here. Nothing here collects or throws. */
#pragma once

#include <ffi.h>
#include <time.h>

#include "vm/core/types.h"

/* ---- Time ---- */

/* These are not recorded. They serve the VM itself, and natives whose results are. */
int64_t outside_nano_time(void);
/* Since 1970. */
struct timespec outside_time_of_day(void);
int64_t outside_milliseconds(void);

/* System.nanoTime and currentTimeMillis, as a program sees them. */
int64_t outside_recorded_nano_time(void);
int64_t outside_recorded_milliseconds(void);

/* ---- The machine ---- */

unsigned outside_processors(void);
/* As getloadavg, and recorded. */
int outside_load_average(double *averages, int count);

/* ---- Identity hashes ---- */

/* The state of a sequence of hashes. Each thread has its own, so hashing shares no cache line. */
typedef uint32_t HashSequence;

/* The one that all threads use in a recording and its replay. */
extern HashSequence outside_shared_hashes;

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

enum { DIRECT_WORDS = 6, DIRECT_FLOATS = 8 };

/* The same for a function whose arguments all travel in registers: the first of these words, and of
   these floats or doubles. It may be variadic. */
static inline Value outside_call_with_registers(void *function, const Value *words,
                                                const Value *floats, bool returns_float) {
#define REGISTERS                                                                        \
    words[0].j, words[1].j, words[2].j, words[3].j, words[4].j, words[5].j, floats[0].d, \
        floats[1].d, floats[2].d, floats[3].d, floats[4].d, floats[5].d, floats[6].d, floats[7].d
    typedef double Floating(int64_t, ...);
    typedef int64_t Integral(int64_t, ...);
    return returns_float ? (Value){.d = ((Floating *)function)(REGISTERS)}
                         : (Value){.j = ((Integral *)function)(REGISTERS)};
#undef REGISTERS
}

/* Calls any other. `results` has room for what it returns. */
void outside_call(void *function, ffi_cif *interface, Value *arguments, Value *results);
