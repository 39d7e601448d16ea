/* The installed JDK that vdb reads the library's sources and class files from. Those of another
   release than the debuggee's would show wrong lines. */
#pragma once

/* `likely_home` may be NULL, or a folder that is gone. */
void jdk_follow(int release, const char *likely_home);
/* NULL if none of that release is found. The pointer stays the same while the choice does. */
const char *jdk_home(void);
