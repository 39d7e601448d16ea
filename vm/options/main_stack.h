/* The main thread's native stack, which the JDK's launcher library sizes from -Xss. The VM checks
   its own limits and needs room beyond them, so the vitro command passes that library a larger
   -Xss, followed by the user's size under another name. */
#pragma once

#include "protocol/support/base.h"

#define JAVA_STACK_OPTION "-XX:JavaStackSize="

static inline size_t main_native_stack_size(size_t stack_size) {
    return 4 * stack_size + 60 * MIB;
}
