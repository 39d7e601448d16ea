/* Whose code a class is: the program's own, a dependency's or the JDK's. It is told by where the
   class file lies. A class about which nothing is known counts as the program's, so that doubt
   never hides code. */
#pragma once

#include "debugger/symbols/class_path.h"

/* In order of nearness to the user. */
typedef enum CodeOrigin { ORIGIN_PROGRAM, ORIGIN_DEPENDENCY, ORIGIN_JDK } CodeOrigin;

/* `main_class` may be NULL. Asks the VM nothing. */
CodeOrigin origin_of_class(ClassPath *path, const char *main_class, const char *binary_name);
