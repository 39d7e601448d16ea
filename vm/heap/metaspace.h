/* Memory for class metadata, counted against -XX:MaxMetaspaceSize. */
#pragma once

#include "vm/classfile/class.h"

/* A zeroed Class in the low class space. It may collect to unload classes, and throws
   OutOfMemoryError when `expected_bytes` more would pass the limit. Until loader_register lists
   the class, the collector does not know it and treats its class roots as strong. */
Class *metaspace_new_class(Thread *thread, size_t expected_bytes);
/* Counts what the parser and linker have taken from the class's arena directly. */
void metaspace_charge(Class *class);
/* Zeroed memory that dies with the class. Safe on any thread; never collects or fails. */
void *metaspace_allocate(Class *class, size_t size);
/* Frees a class that was never listed, or that has been unloaded, with its roots. */
void metaspace_free_class(Class *class);

#define METASPACE_ARRAY(class, Type, count) \
    ((Type *)metaspace_allocate(class, sizeof(Type) * (size_t)(count)))
