/* The release of the JDK whose class library is running. */
#pragma once

#include <stdbool.h>

/* Such as 21. Set once, when the JDK is found, before any option is read; until then the newest. */
extern int jdk_release;

static inline bool release_is_within(int first, int last) {
    return first <= jdk_release && jdk_release <= last;
}

/* The newest major version of class files that the release accepts (JVMS 4.1). */
static inline unsigned release_class_file_version(void) {
    return (unsigned)jdk_release + 44;
}
