/* The JDK's module image, lib/modules, mapped and read in place. The JDK's libjimage would copy
   each class, and loading it with its C++ runtime takes a tenth of the VM's start-up. */
#pragma once

#include "vm/core/types.h"

/* On failure it has printed the reason. */
bool image_open(void);
/* A replay needs no JDK, but a debugger's calls may need classes that the program never loaded.
   This opens the image of this machine's JDK if that has the recorded version, and prints nothing.
 */
bool image_open_for_replay(void);
/* `name` is "/module/path/File.class". Absent bytes when there is no such resource. One
   that jlink has compressed is a new copy for the caller to free, which the image does not hold. */
Bytes image_find(const char *name);
bool image_holds(const void *address);
/* The text of jlink --add-options, or an empty one, for the caller to free. */
char *image_linked_options(void);
/* The whole mapping, if the path leads to the same file. */
Bytes image_mapping_of(const char *path);
