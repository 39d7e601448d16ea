/* Writes a dump of any target, as a stream. The target must stand still meanwhile. */
#pragma once

#include "include/target.h"

typedef void RootSink(void *context, TargetRoot root, JdwpValue object);

typedef struct DumpRequest {
    Target *target;
    JdwpId thread;    /* where the dump opens, and whose objects come first */
    JdwpId exception; /* or 0 */
    /* For a dump of the whole heap, lists its roots; NULL for a dump of what the frames reach. */
    void (*list_roots)(TargetCall *call, RootSink *sink, void *context);
} DumpRequest;

/* Returns 0, or an errno. Leaves the file open. */
int dump_write(const DumpRequest *request, int file);
