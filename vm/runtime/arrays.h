/* Operations on whole arrays, and boxing. */
#pragma once

#include "vm/runtime/types.h"

/* System.arraycopy, with its checks and messages. Collects only in order to throw. */
void array_copy(Thread *thread, Object *source, int32_t source_start, Object *target,
                int32_t target_start, int32_t count);

Object *array_new_primitive(Thread *thread, Type element_type, int32_t length);
Object *array_new_of(Thread *thread, Class *component, int32_t length);
/* A byte[]; null for absent bytes. */
Object *array_from_bytes(Thread *thread, Bytes bytes);

/* A new wrapper object. A reference is returned as it is, and void gives null. */
Object *box_new(Thread *thread, Type type, Value value);
/* The primitive type that the object wraps, or 0 when it is no wrapper. */
Type box_open(const Object *object, Value *value);
