/* One map from objects to numbers that neither keeps them alive nor changes them, for a debugger's
   notes on objects that are made at a high rate and mostly die young. It is a cache of bounded
   size: an entry can be lost, but never passes to another object. Reading and writing take no lock
   and do not collect; the caller is inside. The collector sees the map as weak root cells. */
#pragma once

#include "vm/core/object.h"
#include "vm/heap/heap.h"

/* Before the first put or get. The memory stays, since a thread may be about to write. */
void weak_map_open(void);
/* The number is not 0, which stands for no entry. */
void weak_map_put(const Object *object, uint32_t number);
uint32_t weak_map_get(const Object *object);

/* The rest run at a safepoint. */

void weak_map_clear(void);
void weak_map_each_number(void (*visit)(uint32_t number));
/* For roots.c. The cell that a visitor gets lasts only for the visit. */
void weak_map_visit(bool young_only, RootVisitor *visitor);
