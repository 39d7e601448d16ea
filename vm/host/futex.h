/* Sleeping on a word of memory, with no lock. */
#pragma once

#include <linux/futex.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Sleeps unless the word has already changed from `seen`. It may return for no reason, so every
   failure of the call reads as that, and the caller tests its condition again. */
static inline void futex_wait(_Atomic uint32_t *word, uint32_t seen) {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, NULL);
}

/* Call it after changing the word. */
static inline void futex_wake_all(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT32_MAX);
}
