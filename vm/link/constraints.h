/* Loader constraints (JVMS 5.3.4): sets of loaders that must agree on what a name means. Each check
   throws a LinkageError with HotSpot's message and returns false. */
#pragma once

#include "vm/core/class.h"

/* Each class that the descriptor names must be the same for the loaders of both classes. */
bool constraints_check_field(Thread *thread, Class *from, Field *field);
bool constraints_check_method(Thread *thread, Class *from, Method *method);
bool constraints_check_override(Thread *thread, Class *class, Method *method, Method *overridden);
/* The same for each method that implements an interface's in this class. */
bool constraints_check_interfaces(Thread *thread, Class *class);
/* Called with loaders_lock held before `loader` records `class` under its name. NULL if that breaks
   no constraint, else the LinkageError's message for the caller to free. Does not collect. */
char *constraints_admit(Loader *loader, Class *class);
/* In a full collection, before the dead loaders and classes are freed. */
void constraints_forget_dead(void);
