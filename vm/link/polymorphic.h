/* The signature-polymorphic methods of MethodHandle and VarHandle (JVMS 2.9.3). */
#pragma once

#include "vm/core/class.h"

/* The one that this very class declares under the name, or NULL. */
Method *polymorphic_find(const Class *owner, const Symbol *name);
/* invokeBasic and the linkTo methods have a Method for each descriptor; the others stay as they
 * are. */
Method *polymorphic_instance(Method *declared, Symbol *descriptor);
