/* Memory from the kernel, in two steps. Reserving takes only addresses, which count against
   `ulimit -v`. Committing makes them writable, which counts against `ulimit -d` and, under strict
   overcommit, against the whole machine. Neither takes physical memory before a page is touched,
   and all new memory reads as zero.

   A function that can fail returns NULL or false. */
#pragma once

#include "protocol/support/base.h"

#define HUGE_PAGE_SIZE (2 * MIB)
/* What a growing heap and new threads leave of a limit on memory, so that the VM can still compile,
   collect and report its OutOfMemoryError. */
#define NATIVE_HEADROOM (32 * MIB)

/* Reserves anywhere. Even the part that is not committed may be read. */
void *memory_reserve(size_t size);
/* The same, at an address that fits in 31 bits, which compiled code can name in an instruction. */
void *memory_reserve_low(size_t size);
/* The same for a space that can do with less. A program around the VM may have taken most of those
   addresses; `*size` is then halved until as much again is left for the next caller. */
void *memory_reserve_low_share(size_t *size);
/* Reserves wholly below `limit`, aligned for huge pages. It cannot be read until committed. */
void *memory_reserve_below(size_t size, uintptr_t limit);
/* Commits every page that the range touches, whether or not some already are. */
bool memory_commit(void *start, size_t size);
/* Reserves and commits. */
void *memory_map(size_t size);
/* Accepts NULL. */
void memory_unmap(void *start, size_t size);

/* For memory that the VM cannot go on without: these end it with a message that names the use. */
_Noreturn void memory_exit_refused(size_t size, const char *use);
void *memory_require(void *memory, size_t size, const char *use);

/* Whether reserving or committing counts against a limit, so that neither should be generous. */
bool memory_is_metered(void);

/* Zeroed memory for what lives as long as the VM, packed together: page faults are the
   largest cost of starting. The size is a multiple of 8. Safe on any thread, and never NULL. */
void *memory_take_permanent(size_t size);

/* Zeroes a committed range, and gives its whole pages back if the kernel will take them. */
void memory_release(void *start, size_t size);

/* Hints, which a kernel without huge pages refuses and which nothing depends on. */
void memory_prefer_huge_pages(void *start, size_t size);
void memory_avoid_huge_pages(void *start, size_t size);
/* Brings in the committed huge page at this address, unchanged. True if small pages would have been
   faster. */
bool memory_comes_slowly(char *address);

/* Before the VM starts threads. Each of malloc's arenas reserves 64 MiB of addresses, and there are
   eight for each processor. Where addresses are limited, this leaves them to threads' stacks. */
void memory_initialize(void);
/* Whether the child of a fork gets zeroes here, in place of a copy. It is only advice. */
void memory_wipe_on_fork(void *start, size_t size, bool wipes);
