/* Gives the memory of dead large arrays to new ones, without a full collection.

   A large array of primitives is born in old, and is followed through its first minor collections.
   Every store dirties a card, so a reference to it lies in a root, in a young object, or in a field
   of old that has since been on a dirty card or been promoted. Those fields are remembered. An
   array that none of them names is unreachable. Weak references and dead old objects count like any
   other, and leave the array to a full collection.

   Memory changes hands within the pause that has proved it dead, so old has no free list and no
   holes. All but the first two functions run at a safepoint. */
#pragma once

#include "vm/heap/spaces.h"

/* Whether a new array is one of these. */
bool array_is_large(const Class *class, size_t size);
/* Before the thread's next safepoint, and before the array is stored anywhere. */
void large_arrays_follow(Object *array);

/* Whether those that are followed could have the room, were they dead. */
bool large_arrays_may_hold(size_t size);
/* Straight after a minor collection. Returns an array whose elements are not yet zero, or NULL. */
Object *large_arrays_reuse(Class *class, int32_t length);

void large_arrays_before_minor(void);
/* `promoted` is where old's top was before it. */
void large_arrays_after_minor(char *promoted);
/* For a full collection, which moves them. */
void large_arrays_forget(void);
