/* A security manager's say on which packages a class may name. */
#pragma once

#include "vm/core/class.h"

/* Whether `from` may have `class`, which it asked `loader` for. */
bool package_access_check(Thread *thread, const Class *from, Loader *loader, Class *class);
/* The same for a class that is still being defined, by its protection domain. */
bool package_access_check_domain(Thread *thread, Handle domain, Loader *loader, Class *class);
