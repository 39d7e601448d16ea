/* What a hot swap must leave the same. */
#pragma once

#include "vm/link/redefine.h"

/* One class's part in a swap. */
typedef struct Swap {
    Class *class;
    Class version; /* only parsed; its pool takes over its arena */
    Buffer *reason;
} Swap;

/* Gives the swap its reason, and returns `result`. */
RedefineResult swap_refuse(Swap *swap, RedefineResult result, const char *format, ...)
    PRINTF_LIKE(3);
/* REDEFINE_DONE when the parsed version may replace the class's. Does not collect. */
RedefineResult swap_compare(Swap *swap);
