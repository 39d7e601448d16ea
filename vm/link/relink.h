/* Brings what was linked against a class's methods into line with a hot swap that has added,
   removed or renamed some. All of it runs at the swap's safepoint, and none of it collects. */
#pragma once

#include "vm/core/class.h"

/* What the swaps of one request have done to the sets of methods. Lambdas' methods do not count. */
typedef struct MethodChanges {
    Table names;            /* of those added or removed; each Symbol maps to itself */
    Table holders;          /* their classes, likewise */
    bool affect_inheritors; /* one is more than a private method or a constructor */
} MethodChanges;

/* Rebuilds the dispatch tables, makes calls of those names resolve again, and frees `changes`. */
void relink_methods(Thread *thread, MethodChanges *changes);

/* Decides anew whether instances that are made from now on, of the class and its subclasses, are
   registered for finalization. */
void relink_finalizer(Thread *thread, Class *swapped);

/* `new_names` maps the old names of the class's lambdas' methods to the new ones. Gives those to
   all code that knows the old: the class's versions so far, and its lambda objects' classes. */
void relink_lambdas(Class *class, const Table *new_names);

/* Counts calls of relink_lambdas. A method handle or call site that was being linked across one may
   have used an old name, and is linked again. */
extern _Atomic unsigned lambda_renamings;
