/* A resolution that failed with a LinkageError fails in the same way ever after (JVMS 5.4.3). */
#pragma once

#include "vm/classfile/pool.h"

/* Throws the remembered error of this entry, if there is one. */
bool failure_rethrow(Thread *thread, ConstantPool *pool, unsigned index);
/* Remembers the pending exception, if it is a LinkageError. Does not collect. */
void failure_remember(Thread *thread, ConstantPool *pool, unsigned index);
/* Throws a new error with the class, message and cause of an earlier one. */
void throw_again(Thread *thread, Handle error);
