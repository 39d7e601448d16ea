/* Memory for class metadata, counted against -XX:MaxMetaspaceSize. */
#pragma once

#include "vm/classfile/hooks.h"
#include "vm/heap/heap.h"

void metaspace_initialize(void);

/* A zeroed Class in the low class space. It may collect to unload classes, and throws
   OutOfMemoryError when `expected_bytes` more would pass the limit. Until loader_register lists
   the class, the collector does not know it and treats its class roots as strong. */
Class *metaspace_new_class(Thread *thread, size_t expected_bytes);
/* Counts what the parser and linker have taken from the class's arena directly. */
void metaspace_charge(Class *class);
/* Zeroed memory that dies with the class. Safe on any thread; never collects or fails. */
void *metaspace_allocate(Class *class, size_t size);
/* Hands a version that a hot swap brings in the arena that it was parsed into. */
void metaspace_adopt(ConstantPool *version, Arena *arena);
void metaspace_free_version(ConstantPool *version);
/* Frees a class that was never listed, or that has been unloaded, with its roots. */
void metaspace_free_class(Class *class);

SpaceUsage metaspace_usage(void);

/* Classes are numbered densely, below the limit, so side tables can be arrays. A freed class's
   number is used again. */
size_t metaspace_class_limit(void);
/* NULL where the number is free. */
Class *metaspace_class_at(size_t index);
bool metaspace_holds(const Class *class);
void metaspace_unmark_classes(void);

/* What the collector reads of a class then lies in one cache line. */
typedef struct __attribute__((aligned(64))) ClassSlot {
    Class class;
    size_t charged; /* 0 in a free slot */
    struct ClassSlot *next_free;
} ClassSlot;

extern ClassSlot *metaspace_slots;

static inline size_t metaspace_class_index(const Class *class) {
    return (size_t)((const ClassSlot *)class - metaspace_slots);
}

#define METASPACE_ARRAY(class, Type, count) \
    ((Type *)metaspace_allocate(class, sizeof(Type) * (size_t)(count)))
