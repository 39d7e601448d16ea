/* Which lambda in a new version of a class is which in the old. Compilers number lambdas' methods,
   so after an edit a name may belong to another lambda, and says nothing. A wrong match would make
   existing objects run foreign code, while a missed one only leaves them their old code. So a match
   is made only where it is sure. */
#pragma once

#include "vm/core/class.h"

/* For each lambda of `version` that has a match, sets predecessors[its index] to the class's
   method. Does not collect. */
void lambdas_match(const Class *class, const Class *version, Method **predecessors);
