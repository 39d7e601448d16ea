/* Root cells, as the collector sees them. A cell that points into the young generation is on a
   list, which is all that a minor collection reads. Visitors run at a safepoint. */
#pragma once

#include "vm/heap/heap.h"

/* Bits, so that a visit can ask for several. */
typedef enum RootKind {
    ROOT_GLOBAL = 1,
    ROOT_JNI_GLOBAL = 2,
    ROOT_WEAK = 4,
    ROOT_OF_CLASS = 8,
    ROOT_OF_CODE = 16, /* a class's too, but no concern of the program's */

    ROOTS_GLOBAL = ROOT_GLOBAL | ROOT_JNI_GLOBAL,
    ROOTS_OF_CLASS = ROOT_OF_CLASS | ROOT_OF_CODE,
    ROOTS_ALL = ROOTS_GLOBAL | ROOT_WEAK | ROOTS_OF_CLASS,
} RootKind;

void roots_initialize(void);
/* An empty class root, for compiled code. */
Handle roots_new_for_code(Class *owner);

void roots_visit(unsigned kinds, RootVisitor *visitor);
void roots_visit_young(unsigned kinds, RootVisitor *visitor);
void roots_visit_class(const Class *class, unsigned kinds, RootVisitor *visitor);
/* After a collection: drops from the list those cells that no longer belong on it. */
void roots_prune_young(void);
bool roots_is_listed_young(Handle root);

void roots_free_class(Class *class);
void roots_free_one(Class *class, Handle root);
/* The kind of a cell that is in use, and 0 for any other address. */
unsigned roots_kind_of(const void *address);
