/* Access control (JVMS 5.4.4) and loader constraints (5.3.4). Each check throws the specified error
   with HotSpot's message and returns false. */
#pragma once

#include "vm/classfile/class.h"

bool access_check_class(Thread *thread, Class *from, Class *class);
/* `owner` is the class that the reference names. */
bool access_check_field(Thread *thread, Class *from, Class *owner, Field *field);
bool access_check_method(Thread *thread, Class *from, Class *owner, Method *method);
/* For a class being defined, whose super, interfaces, loader and package are set: each supertype is
   of the right sort, accessible, not final and, if sealed, permits it; no final method is
   overridden. */
bool access_check_supertypes(Thread *thread, Class *class);

/* Never fails but for a VirtualMachineError: a class whose host is invalid is its own. */
Class *class_nest_host(Thread *thread, Class *class);

/* Each class that the descriptor names must be the same for the loaders of both classes. */
bool constraints_check_field(Thread *thread, Class *from, Field *field);
bool constraints_check_method(Thread *thread, Class *from, Method *method);
bool constraints_check_override(Thread *thread, Class *class, Method *method, Method *overridden);
/* The same for each method that implements an interface's in this class. */
bool constraints_check_interfaces(Thread *thread, Class *class);
/* Called with loaders_lock held before `loader` records `class` under its name. NULL if that breaks
   no constraint, else the LinkageError's message for the caller to free. Does not collect. */
char *constraints_admit(Loader *loader, Class *class);
/* At a safepoint, before a dead loader or a dead class is freed; the other is NULL. */
void constraints_forget(const Loader *loader, const Class *class);
