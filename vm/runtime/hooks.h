/* What vm/runtime needs from the layers above it, which define these functions. */
#pragma once

#include "protocol/support/moment.h"
#include "vm/heap/hooks.h"

/* ---- vm/link ---- */

/* Loads and initialises a class of the boot loader, by its internal name. */
Class *boot_class(Thread *thread, const char *name);
/* Also succeeds while this very thread is running the initialiser. */
bool class_initialize_slowly(Thread *thread, Class *class);
/* Made on first use. Throws beyond 255 dimensions. */
Class *class_array_of(Thread *thread, Class *component);
/* What a virtual or interface call of `method` runs on an instance of `receiver`. It collects only
   in order to throw. */
Method *method_select(Thread *thread, Class *receiver, Method *method);

/* ---- vm/interp ---- */

/* Calls any method, by its entry. The arguments lie at java_stack_top, as slots; there is always
   room there for MAXIMUM_ARGUMENTS of them, and this checks both stacks. The result is zero when
   an exception is pending. */
Value interpreter_call(Thread *thread, Method *method);

/* The moment of the instruction that the thread's top frame is about to run or is running. It is
   exact wherever frames can be walked, in any tier: at probes, polls and throws, and in natives.
   All that happens inside one call of an atomic method has one moment. The thread must have the
   turn. This walks the whole stack, and does not collect. */
Moment moment_of(Thread *thread);

/* ---- vm/jdk ---- */

/* Records the thread's frames. Runs no Java code and leaves the pending exception as it is; on a
   full heap the trace is just empty. */
void backtrace_fill(Thread *thread, Handle throwable);

/* strict_sin and so on are StrictMath's native methods. None of them collects or throws. */
// clang-format off
#define STRICT_FUNCTIONS(OF_ONE, OF_TWO)                                              \
    OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan)        \
    OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(log) OF_ONE(log10) OF_ONE(log1p)    \
    OF_ONE(expm1) OF_TWO(atan2) OF_TWO(IEEEremainder)
// clang-format on

#define DECLARE_OF_ONE(name) double strict_##name(double value);
#define DECLARE_OF_TWO(name) double strict_##name(double first, double second);
STRICT_FUNCTIONS(DECLARE_OF_ONE, DECLARE_OF_TWO)
#undef DECLARE_OF_ONE
#undef DECLARE_OF_TWO

/* ---- vm/debug; see debug.h ---- */

void debug_on_exception(Thread *thread);
/* Around a write of `size` bytes that no instruction makes: reflection, Unsafe, arraycopy. */
void debug_before_raw_write(Thread *thread, Handle object, size_t offset, size_t size);
void debug_after_raw_write(Thread *thread, Handle object, size_t offset, size_t size);

/* ---- vm/dump; see dump.h ---- */

/* The VM has just made the pending StackOverflowError or OutOfMemoryError. The stack reserve is
   open. */
void dump_on_overflow(Thread *thread);
void dump_on_out_of_memory(Thread *thread);
/* Any throw, while exception_observers is not 0. */
void dump_on_throw(Thread *thread);

/* -XX:+HeapDumpOnOutOfMemoryError: writes HPROF, for the first error only. Stops the world. */
void heap_dump_on_out_of_memory(Thread *thread, const char *message);
