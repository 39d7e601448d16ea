/* What vm/classfile needs from the layers above it, which define these functions. */
#pragma once

#include "vm/core/types.h"

/* ---- vm/heap ---- */

/* Zeroed memory that dies with one version of a class. Never collects or fails. */
void *metaspace_allocate_for(ConstantPool *version, size_t size);
#define VERSION_ARRAY(version, Type, count) \
    ((Type *)metaspace_allocate_for(version, sizeof(Type) * (size_t)(count)))
