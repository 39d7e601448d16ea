/* Calls from C into Java. The result is raw, and zero if the call threw. */
#pragma once

#include <stdarg.h>

#include "vm/core/class.h"
#include "vm/library/upcalls.h"

/* Runs exactly this method, whose class the caller has initialised. There is one argument for each
   parameter, a reference in `handle`; a JNI jvalue array will do. */
Value call_method(Thread *thread, Method *method, Handle receiver, const Value *arguments);
/* Selects the override for the receiver first; throws on a null receiver. */
Value call_selected(Thread *thread, Method *method, Handle receiver, const Value *arguments);
/* Reads arguments as C passes them through "...", references as Handles. */
void call_read_arguments(const Method *method, va_list list, Value *arguments);

/* Runs a row of library/upcall_table.h, under the same rules as the calls below. An instance
   method's receiver comes first; a constructor's result is the new object. */
Value call_library(Thread *thread, Upcall upcall, ...);
/* The row's class, initialised; NULL with an exception pending. */
Class *upcall_class(Thread *thread, Upcall upcall);
Method *upcall_method(Thread *thread, Upcall upcall);

/* Calls of public API by name, with arguments as call_read_arguments expects them. They initialise
   the class, and do nothing when an exception is already pending, so a sequence needs one check at
   its end. */
Value call_virtual(Thread *thread, Handle receiver, const char *name, const char *descriptor, ...);
Object *call_new(Thread *thread, Class *class, const char *descriptor, ...);
