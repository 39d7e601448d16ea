/* Writes a dump of a target, as a stream. The target must stand still meanwhile. */
#pragma once

#include "include/target.h"

/* Frames of one site differ only in their values, and each lies the same way from the one before.
   Sites are numbered from 0 as they appear. The values are those that dump_stored_type says are
   stored: the slots', then the operands'. Returns whether to go on. */
typedef bool FrameSink(void *context, uint32_t site, const uint64_t *values);

/* Reads in bulk what the target's operations give one at a time. Values are a JdwpValue's bits. */
typedef struct DumpScanner {
    /* Every frame of a thread that has some, innermost first. */
    void (*frames)(JdwpId thread, FrameSink *sink, void *context);
    /* A hint that the object will soon be read. */
    void (*ahead)(JdwpId object);
    /* Inherited ones first. */
    void (*fields)(JdwpId instance, uint64_t *values);
    /* Gives primitives in place, and references as ids in `references`. */
    const void *(*elements)(JdwpId array, int32_t first, int32_t count, JdwpId *references);
} DumpScanner;

typedef struct DumpRequest {
    Target *target;
    JdwpId thread;    /* where the dump opens, and whose objects come first */
    JdwpId exception; /* or 0 */
    DumpScanner scanner;
    bool full_heap; /* or else only what the frames reach */
} DumpRequest;

/* Returns 0, or an errno. Leaves the file open. */
int dump_write(const DumpRequest *request, int file);
