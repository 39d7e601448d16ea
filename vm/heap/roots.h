/* Root cells, as the collector sees them. A cell that points into the young generation is on a
   list, which is all that a minor collection reads. Visitors run at a safepoint. */
#pragma once

#include "vm/heap/heap.h"

/* Bits, so that a visit can ask for several. */
typedef enum RootKind { ROOT_GLOBAL = 1, ROOT_WEAK = 2, ROOT_OF_CLASS = 4 } RootKind;

void roots_initialize(void);

void roots_visit(unsigned kinds, RootVisitor *visitor);
void roots_visit_young(unsigned kinds, RootVisitor *visitor);
void roots_visit_class(const Class *class, RootVisitor *visitor);
/* After a collection: drops from the list those cells that no longer belong on it. */
void roots_prune_young(void);
bool roots_is_listed_young(Handle root);

void roots_free_class(Class *class);
/* The kind of a cell that is in use, and 0 for any other address. */
unsigned roots_kind_of(const void *address);
