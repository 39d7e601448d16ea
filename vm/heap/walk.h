/* Walking a space from its base to its top, with the world stopped. */
#pragma once

#include "vm/heap/scan.h"

/* Marks the unused end of each allocation buffer as a gap, so that eden can be walked; or zeroes it
   again. The calls come in pairs within one safepoint, and the pairs may nest. */
void walk_cover_buffers(bool covered);

ALWAYS_INLINE void walk_prefetch(const Object *place) {
    enum { PREFETCH_DISTANCE = 1024 };
    __builtin_prefetch((const char *)place + PREFETCH_DISTANCE);
}

/* The size of the object or gap that starts here. */
ALWAYS_INLINE size_t walk_step(const Object *place) {
    walk_prefetch(place);
    size_t gap = gap_size(place);
    return UNLIKELY(gap) ? gap : scan_size(place, object_class(place));
}
