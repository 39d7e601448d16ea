/* Address space from the kernel. It costs nothing until touched, and reads as zero. */
#pragma once

#include "protocol/support/base.h"

/* Anywhere. */
void *memory_reserve(size_t size);
/* At an address that fits in 31 bits, which compiled code can name in an instruction. */
void *memory_reserve_low(size_t size);
/* Wholly below `limit`, and aligned for huge pages; NULL when there is no such gap. */
void *memory_reserve_below(size_t size, uintptr_t limit);
void memory_unreserve(void *start, size_t size);

/* Zeroed memory for what lives as long as the VM, packed together: page faults are the
   largest cost of starting. The size is a multiple of 8. Safe on any thread. */
void *memory_take_permanent(size_t size);

/* Zeroes the range, giving its whole pages back to the kernel. */
void memory_release(void *start, size_t size);
void memory_prefer_huge_pages(void *start, size_t size);
void memory_avoid_huge_pages(void *start, size_t size);
/* Brings in the huge page at this address, unchanged. True if small pages would have been faster.
 */
bool memory_comes_slowly(char *address);

#define HUGE_PAGE_SIZE (2 * MIB)
