/* Every object in a space, reachable or not, in address order. The world must be stopped. */
#pragma once

#include "vm/heap/scan.h"

/* Returns false to end the walk. */
typedef bool ObjectVisitor(void *context, Object *object, size_t size);

/* Marks the unused end of each allocation buffer as a gap, or zeroes it again. */
void walk_cover_buffers(bool covered);

/* False if the visitor ended it. */
ALWAYS_INLINE bool heap_walk(Space space, ObjectVisitor *visit, void *context) {
    enum { PREFETCH_DISTANCE = 1024 };
    const Region *region = &heap.regions[space];
    bool going = true;
    walk_cover_buffers(true);
    for (char *place = region->base, *top = region->top; going && place < top;) {
        Object *object = (Object *)place;
        __builtin_prefetch(place + PREFETCH_DISTANCE);
        size_t size = gap_size(object);
        if (LIKELY(!size)) {
            size = scan_size(object, object_class(object));
            going = visit(context, object, size);
        }
        place += size;
    }
    walk_cover_buffers(false);
    return going;
}
