/* What vm/debug needs from the layers above it, which define these functions. */
#pragma once

#include "include/target.h"

/* ---- vm/dump ---- */

/* A debugger's request; see `dump` in target.h. */
JdwpError dump_on_request(TargetCall *call, const char *path, JdwpId thread, bool full_heap,
                          const char **out);
