/* Memory outside the heap, which a program knows by addresses: direct buffers, mapped files,
   segments and whatever natives hand it.

   A plain run uses the addresses as they are. A replay has none of that memory, and never follows
   an address. It has a *shadow* instead, which holds what Java has read and written. The recorder
   keeps the same shadow, compares each read with it, and logs only what differs. So one rule covers
   natives, the kernel and other processes, and bytes that are read again cost no log.

   Callers are inside. Nothing here collects or throws. */
#pragma once

#include "vm/core/types.h"
#include "vm/options/run_mode.h"

/* Once the run's mode is settled. False, with the reason printed, if the system has no room. */
bool raw_memory_initialize(void);

/* As malloc, realloc and free. */
int64_t raw_allocate(size_t size);
int64_t raw_reallocate(int64_t address, size_t size);
void raw_free(int64_t address);

/* The real memory, for a plain run and for native code. */
static inline void *raw_pointer(int64_t address) {
    return (void *)(uintptr_t)address;
}

/* ---- Values of 1, 2, 4 or 8 bytes, zero-extended. Only for a run that is not plain. ---- */

uint64_t raw_load(int64_t address, size_t size);
void raw_store(int64_t address, size_t size, uint64_t value);

/* For compiled code, which has the common case of those two inline. A byte's shadow lies at this
   address plus the low 32 bits of its own. A recording's load needs raw_load only if the two
   differ, and a replay's only while the next event is EVENT_MEMORY. */
const void *raw_shadow(void);

/* These are atomic, on 4 or 8 bytes, and return what they found. */
uint64_t raw_compare_exchange(int64_t address, size_t size, uint64_t value, uint64_t expected);
uint64_t raw_exchange(int64_t address, size_t size, uint64_t value);
uint64_t raw_fetch_add(int64_t address, size_t size, uint64_t value);

/* ---- Blocks, in any run ---- */

/* Of a read or a write. No buffer is longer. */
#define RAW_LARGEST_BLOCK (2 * GIB)
/* Unsafe copies in pieces of this size. Where a block starts decides where its shadow lies, so the
   tiers must agree on it. */
#define RAW_COPY_PIECE (16 * KIB)

/* The bytes, valid until the next call here. */
const void *raw_read(int64_t address, size_t size);
void raw_write(int64_t address, const void *bytes, size_t size);
void raw_fill(int64_t address, uint8_t byte, size_t size);
