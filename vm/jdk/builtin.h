/* Library methods that the VM implements itself: the RUN column of library/intrinsic_table.h.

   A builtin runs inside, with no JNI transition, in a native frame whose slots are its arguments: a
   long takes two, and &slots[n].object is a handle. Handles that it makes die when it returns. It
   takes precedence over any JNI binding, and may also replace a Java method that the library marks
   as an intrinsic candidate. */
#pragma once

#include "vm/core/class.h"

/* Begins the definition of the function that the table calls RUN(name). */
#define BUILTIN(name) Value builtin_##name(UNUSED Thread *thread, UNUSED Value *slots)

#define RUN(name) BUILTIN(name);
#include "vm/library/intrinsic_table.h"

#define NO_VALUE ((Value){0})
