/* Where the boot loader's class files come from: patches, the module image, -Xbootclasspath/a.
   In a replay they come from the recording. */
#pragma once

#include "vm/outside/class_files.h"

/* The image is open already. */
void boot_path_open(void);
/* A folder or jar. False when it cannot be opened. */
bool boot_path_append(const char *path);
/* `module_name` is the boot module that has the class's package, or NULL when none has. */
BootFile boot_path_read(const char *module_name, const Symbol *class_name);

/* A file in any folder or jar, in new memory. A replay can read a jar only if this machine has the
   recorded JDK. */
Bytes path_entry_read(const char *entry, const char *name);
