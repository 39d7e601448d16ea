/* JDK homes whose bin/java is Vitro, and whose other entries link to a real JDK. Tools that start
   JVMs by a JDK's home then start Vitro.

   The installed one, lib/vitro/jdk, links to the JDK of the build. One for any other JDK is made in
   the user's cache when it is first needed. */
#pragma once

/* The home for this JDK and the VM in this folder, for the caller to free. NULL when the JDK is
   only a runtime, which has no tools to link to, or when the cache cannot be written. */
char *vitro_home_for(const char *jdk, const char *vm_folder);

/* If this path is the bin/java of a home in the cache, the JDK that it was made for; else NULL. */
char *vitro_home_jdk(const char *java);
