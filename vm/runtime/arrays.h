/* Operations on whole arrays. */
#pragma once

#include "vm/core/types.h"

/* System.arraycopy, with its checks and messages. Collects only in order to throw. */
void array_copy(Thread *thread, Object *source, int32_t source_start, Object *target,
                int32_t target_start, int32_t count);

Object *array_new_primitive(Thread *thread, Type element_type, int32_t length);
Object *array_new_of(Thread *thread, Class *component, int32_t length);
/* A byte[]; null for absent bytes. */
Object *array_from_bytes(Thread *thread, Bytes bytes);
