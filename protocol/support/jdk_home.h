/* Finding the installed JDK whose class library Vitro runs. */
#pragma once

#include <stdbool.h>

#define JDK_FEATURE "17"
#define JDK_MISSING_MESSAGE                                                                       \
    "no JDK " JDK_FEATURE " was found in JAVA_HOME, on PATH or in /usr/lib/jvm; install one (on " \
    "Debian, openjdk-" JDK_FEATURE "-jdk-headless) or set JAVA_HOME"

/* Tries JAVA_HOME, each `java` on PATH and the usual system folders, passing over other versions.
   For the caller to free; NULL when there is none. */
char *jdk_home_find(void);

/* The version, such as "17.0.9+9", for the caller to free; NULL when it is no JDK. It comes from
   the `release` file or, where packaging has dropped that, from the JDK's binaries. */
char *jdk_home_version(const char *home);
bool jdk_home_is_supported(const char *home);
