/* Primitive values in their wrapper objects. */
#pragma once

#include "vm/core/types.h"

/* At start-up, so that a debugger can name Long.MAX_VALUE where it cannot load, as in a dump. */
bool boxes_initialize(Thread *thread);
/* A new wrapper object. A reference is returned as it is, and void gives null. */
Object *box_new(Thread *thread, Type type, Value value);
/* The primitive type that the object wraps, or 0 when it is no wrapper. */
Type box_open(const Object *object, Value *value);
