/* Java errors. Each throw leaves the exception pending in thread->exception, replacing any other.
   Class names are internal ones, and are found by the boot loader. The layers below throw too, so
   their hooks.h declare throw_new, throw_stack_overflow and throw_out_of_memory. */
#pragma once

#include "vm/core/class.h"
#include "vm/heap/hooks.h"
#include "vm/threads/thread.h"

/* As throw_new, with the pending exception as the cause. */
void throw_wrapped(Thread *thread, const char *class_name, const char *format, ...) PRINTF_LIKE(3);

void throw_null_pointer(Thread *thread);
void throw_division_by_zero(Thread *thread);
void throw_array_index(Thread *thread, int32_t index, int32_t length);
void throw_array_store(Thread *thread, const Class *value_class);

/* Before throw_stack_overflow at a call: when the stack is inside a @ReservedStackAccess method,
   opens the reserve and marks that frame FRAME_USES_RESERVE, and the call may try again. Does not
   collect. */
bool stack_overflow_try_reserve(Thread *thread);
/* When that frame ends. */
void stack_overflow_throw_delayed(Thread *thread);

/* Clears the pending exception and returns it. Does not collect. */
static inline Object *exception_take(Thread *thread) {
    Object *exception = thread->exception;
    thread->exception = thread->noticed_exception = NULL;
    return exception;
}

/* Whether the pending exception is an instance of this boot class. Does not collect. */
bool exception_is(const Thread *thread, const char *class_name);

/* Each tier calls this in the first Java frame that a throw reaches, before it unwinds anything,
   but only while exception_observers is not 0. It tells the debugger and the dump writer. */
void exception_notice(Thread *thread);
extern _Atomic unsigned exception_observers;
/* Those of them that care about a throw even when it will be caught. */
extern _Atomic unsigned caught_exception_observers;

/* Allocates the errors that throw_out_of_memory falls back on. */
bool exceptions_preallocate(Thread *thread);
