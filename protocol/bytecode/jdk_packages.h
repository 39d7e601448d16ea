/* Tells the classes of the JDK by their names. */
#pragma once

#include "protocol/support/base.h"

/* Whether the class belongs to the JDK, as far as its name tells. */
bool is_library_class(const char *binary_name);
/* The packages that is_library_class goes by, as JDWP class patterns; NULL ends the list. */
extern const char *const library_patterns[];
