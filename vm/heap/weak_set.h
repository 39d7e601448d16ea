/* One large set of objects that does not keep them alive: those that existed at a debugger's mark.
   It takes 4 bytes for each, and a minor collection reads only its young ones. The collector sees
   it as weak root cells. Everything here runs at a safepoint. */
#pragma once

#include "vm/core/object.h"
#include "vm/heap/heap.h"

typedef VECTOR(Reference) References;

/* Takes over the list, and frees the one before. */
void weak_set_replace(References objects);
const References *weak_set_objects(void);

/* For roots.c. The cell that a visitor gets lasts only for the visit. */
void weak_set_visit(bool young_only, RootVisitor *visitor);
void weak_set_prune_young(void);
