/* Finding the installed JDK whose class library Vitro runs. */
#pragma once

#include <stdbool.h>

/* The releases whose class libraries Vitro runs, as numbers and for messages. */
#define JDK_RELEASES 17, 21, 25
#define JDK_RELEASES_TEXT "17, 21 or 25"
#define JDK_MISSING_MESSAGE                                             \
    "no JDK " JDK_RELEASES_TEXT                                         \
    " was found in JAVA_HOME, on PATH or in /usr/lib/jvm; install one " \
    "(on Debian 12, openjdk-17-jdk-headless) or set JAVA_HOME"

/* Tries JAVA_HOME, each `java` on PATH and the usual system folders, passing over other versions.
   For the caller to free; NULL when there is none. */
char *jdk_home_find(void);
/* The usable JDK that a value of JAVA_HOME stands for: that folder, or the one that its bin/java
   links into, as in /usr or a conda prefix. NULL, or for the caller to free. */
char *jdk_home_named_by(const char *folder);

/* The version, such as "17.0.9+9", for the caller to free; NULL when it is no JDK. It comes from
   the `release` file or, where packaging has dropped that, from the JDK's binaries. */
char *jdk_home_version(const char *home);
/* The first number of the version; 0 when it is no JDK. */
int jdk_home_release(const char *home);
bool jdk_release_is_supported(int release);
bool jdk_home_is_supported(const char *home);
