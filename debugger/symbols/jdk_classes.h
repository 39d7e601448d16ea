/* The class files of the installed JDK, for classes that the VM has not loaded. */
#pragma once

#include "debugger/mirror/class.h"

/* As class_file_read gives it, and good for the rest of the run; NULL if there is no such class. */
ClassMirror *jdk_class(const char *binary_name);
/* Appends the packages that `import module` brings in; none if the JDK has no such module. */
void jdk_module_packages(const char *module, WordList *packages);
