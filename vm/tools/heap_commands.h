/* What jmap and the GC. commands say about the heap. */
#pragma once

#include "protocol/support/buffer.h"
#include "vm/core/types.h"

/* The spaces, as HotSpot's serial collector prints its own. */
void heap_append_info(Buffer *out);
/* Instances and bytes by class. With `live_only` it collects first. */
void heap_append_histogram(Thread *thread, bool live_only, Buffer *out);

typedef struct HeapDumpRequest {
    const char *path;
    bool live_only;  /* and after a full collection */
    bool overwrites; /* a regular file, and only once the new one is whole */
    int gzip_level;  /* 1 to 9; 0 for none */
} HeapDumpRequest;

/* Writes HPROF, and says how that went. */
void heap_write_dump(Thread *thread, const HeapDumpRequest *request, Buffer *out);
