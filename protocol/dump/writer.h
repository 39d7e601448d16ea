/* Writes a dump of a target, as a stream. The target must stand still meanwhile. */
#pragma once

#include "include/target.h"

typedef void RootSink(void *context, TargetRoot root, JdwpValue object);

/* Frames of one site differ only in their values, and each lies the same way from the one before.
   Sites are numbered from 0 as they appear. The values are those that dump_stored_type says are
   stored: the slots', then the operands'. Returns whether to go on. */
typedef bool FrameSink(void *context, uint32_t site, const uint64_t *values);

typedef struct DumpRequest {
    Target *target;
    JdwpId thread;    /* where the dump opens, and whose objects come first */
    JdwpId exception; /* or 0 */
    /* Gives every frame of a thread, innermost first, far faster than asking for each would. */
    void (*scan_frames)(JdwpId thread, FrameSink *sink, void *context);
    /* For a dump of the whole heap, lists its roots; NULL for a dump of what the frames reach. */
    void (*list_roots)(TargetCall *call, RootSink *sink, void *context);
} DumpRequest;

/* Returns 0, or an errno. Leaves the file open. */
int dump_write(const DumpRequest *request, int file);
