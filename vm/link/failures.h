/* A resolution that failed with a LinkageError fails in the same way ever after (JVMS 5.4.3).
   Fields and methods need no record: once their class and the nest hosts are settled here, the
   lookup and its checks repeat their answer, unless a hot swap has changed it on purpose. */
#pragma once

#include "vm/core/pool.h"

/* Throws the remembered error of this entry, if there is one. */
bool failure_rethrow(Thread *thread, ConstantPool *pool, unsigned index);
/* Ends an attempt to resolve the entry, which gave `result`, or NULL and a pending exception.
   Attempts may overlap, and the first to end with a result or a LinkageError decides for all.
   Returns that result, or throws that error. */
void *resolution_settle(Thread *thread, ConstantPool *pool, unsigned index, void *result);
/* Throws a new error with the class, message and cause of an earlier one. */
void throw_again(Thread *thread, Handle error);
