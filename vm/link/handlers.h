/* The search of a method's exception table. */
#pragma once

#include "vm/core/class.h"

/* The offset of the handler that catches the pending exception at `bci`, or -1. Loading a catch
   class can fail, and that error then replaces the pending one. */
int32_t exception_find_handler(Thread *thread, Body *body, unsigned bci);
/* The same question without loading anything: false may also mean that it is not yet known. */
bool exception_is_surely_caught(const Object *exception, Body *body, unsigned bci);
/* As exception_find_handler, but it loads nothing: a class that is not resolved counts by its name.
 */
int32_t exception_foresee_handler(const Object *exception, Body *body, unsigned bci);
