/* The release of the JDK whose class library is running. */
#pragma once

#include <stdbool.h>

/* Such as 21. Set once, when the JDK is found, before any option is read. */
extern int jdk_release;

static inline bool release_is_within(int first, int last) {
    return first <= jdk_release && jdk_release <= last;
}
