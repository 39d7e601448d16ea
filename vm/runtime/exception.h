/* Java errors. Each throw leaves the exception pending in thread->exception, replacing any other.
   Class names are internal ones, and are found by the boot loader. */
#pragma once

#include "vm/classfile/class.h"
#include "vm/runtime/thread.h"

/* A NULL format gives a null message. */
void throw_new(Thread *thread, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
/* The same, with the pending exception as the cause. */
void throw_wrapped(Thread *thread, const char *class_name, const char *format, ...) PRINTF_LIKE(3);

void throw_null_pointer(Thread *thread);
void throw_array_index(Thread *thread, int32_t index, int32_t length);
void throw_array_store(Thread *thread, const Class *value_class);
void throw_class_cast(Thread *thread, const Class *from, const Class *to);
/* These two run no Java code, and work on a full stack and a full heap. */
void throw_stack_overflow(Thread *thread);
void throw_out_of_memory(Thread *thread, const char *message);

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

/* The offset of the handler that catches the pending exception at `bci`, or -1. Loading a catch
   class can fail, and that error then replaces the pending one. */
int32_t exception_find_handler(Thread *thread, Body *body, unsigned bci);
/* The same question without loading anything: false may also mean that it is not yet known. */
bool exception_is_surely_caught(const Object *exception, Body *body, unsigned bci);

/* Allocates the errors that throw_out_of_memory falls back on. */
bool exceptions_preallocate(Thread *thread);
