/* Finding what is reachable, with the world stopped. Every word of a reachable object gets its bit,
   and each reachable class its `marked`. */
#pragma once

#include "vm/heap/marks.h"
#include "vm/heap/references.h"

/* For a full collection: settles references and clears weak roots too. See dead_slots.h. */
Marks mark_for_collection(SoftPolicy policy, bool releases_dead_slots);

/* Asked now and then, with the bytes marked so far; false abandons the trace. */
typedef bool MarkProgress(void *context, size_t marked_bytes);

/* Changes nothing in the heap. Follows the referents of references up to this strength. NULL when
   abandoned. */
Marks mark_for_query(Strength weakest, MarkProgress *progress, void *context);
