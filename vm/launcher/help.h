/* What `vitro --help` prints. */
#pragma once

#include <stdbool.h>

extern const char help_text[];

bool help_is_wanted(int count, char **arguments);
