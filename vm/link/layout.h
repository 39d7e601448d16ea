/* Where a class's fields, supertypes and methods are found at run time. */
#pragma once

#include "vm/core/class.h"

/* These take from the class's own arena, before any other thread can know the class. */
void layout_instances(Class *class);
void layout_supertypes(Class *class);
/* What `finalizable` should be, given the class's methods and the superclass's flag. */
bool layout_needs_finalization(const Class *class);
/* Needs the layout of java.lang.Class. */
void layout_statics(Class *class);

/* Makes the vtable and empty itables, in place of any earlier ones. The superclass has its tables.
   Does not collect. */
void layout_dispatch_tables(Class *class);
/* The same when the class is linked. False when an override breaks a loader constraint. */
bool layout_vtable(Thread *thread, Class *class);
