/* Primitive values in their wrapper objects. */
#pragma once

#include "vm/runtime/types.h"

/* A new wrapper object. A reference is returned as it is, and void gives null. */
Object *box_new(Thread *thread, Type type, Value value);
/* The primitive type that the object wraps, or 0 when it is no wrapper. */
Type box_open(const Object *object, Value *value);
