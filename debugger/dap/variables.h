/* The program's values as rows of the editor's tree. */
#pragma once

#include "debugger/dap/nodes.h"

/* From a VALUE. `expression` gives it, and may be NULL. */
Child child_for_value(Adapter *adapter, const char *name, const cJSON *value,
                      const char *expression);
