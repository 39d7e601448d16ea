/* The machine, as the VM and its programs should see it. */
#pragma once

#include "vm/runtime/types.h"

/* Into a java.util.Properties; a NULL value is an empty one. */
void host_put_property(Thread *thread, Handle properties, const char *key, const char *value);
