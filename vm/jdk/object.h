/* What the interpreter needs of java.lang.Object. */
#pragma once

#include "vm/runtime/types.h"

/* For an instance of a finalizable class, when Object's constructor returns. */
void object_register_finalizer(Thread *thread, Handle object);
