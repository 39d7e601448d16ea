/* Access control (JVMS 5.4.4). Each check throws the specified error with HotSpot's message and
 * returns false. */
#pragma once

#include "vm/core/class.h"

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

/* Reflection and method handles call on behalf of whoever called them. */
bool method_is_go_between(const Method *method);
/* Whether Object.clone may copy an instance. */
bool class_allows_cloning(Class *class);
