/* A thread's Java stack, handle stack and native limits. */
#pragma once

#include "vm/runtime/thread.h"

/* Native stack beyond -Xss, for foreign code, the collector and the reserve. */
#define NATIVE_STACK_SPARE MIB

/* Maps the Java and handle stacks for thread->stack_size. */
bool stacks_map(Thread *thread);
/* Finds the calling OS thread's stack. */
void stacks_measure_native(Thread *thread);
/* Accepts the stacks of a thread that has already been freed. */
void stacks_unmap(Object **handle_base, size_t stack_size);
