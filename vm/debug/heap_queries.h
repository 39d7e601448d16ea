/* The live target's heap operations; see include/target.h. Each stops the world for itself. None
   but live_collect moves, ages or retains anything. */
#pragma once

#include "include/target.h"

JdwpError live_heap(TargetCall *call, TargetHeap *out);
JdwpError live_object_placement(TargetCall *call, JdwpId object, TargetPlacement *out);
JdwpError live_collect(TargetCall *call, bool full);

JdwpError live_heap_ages(TargetCall *call, bool live_only, TargetTally out[TARGET_AGES]);
JdwpError live_heap_histogram(TargetCall *call, TargetHeapFilter filter, TargetHistogram *out);
JdwpError live_heap_objects(TargetCall *call, TargetHeapFilter filter, uint64_t skip,
                            uint64_t limit, TargetPage *out);
JdwpError live_heap_mark(TargetCall *call);
JdwpError live_heap_diff(TargetCall *call, TargetGrowths *out);

JdwpError live_heap_referrers(TargetCall *call, JdwpId object, uint64_t limit,
                              TargetReferrers *out);
JdwpError live_heap_path(TargetCall *call, JdwpId object, TargetPath *out);
JdwpError live_heap_export(TargetCall *call, const char *path, TargetTally *out);

/* Every strong root, those that a path would rather start from first. */
void live_heap_roots(TargetCall *call,
                     void (*visit)(void *context, TargetRoot root, JdwpValue object),
                     void *context);
