/* What a hot swap must leave the same. */
#pragma once

#include "vm/link/redefine.h"

/* One class's part in a swap. */
typedef struct Swap {
    Class *class;
    Class version;    /* only parsed; its pool takes over its arena */
    bool keeps_names; /* those of lambdas' methods still mean the same lambdas */
    Buffer *reason;
} Swap;

/* Gives the swap its reason, and returns `result`. */
RedefineResult swap_refuse(Swap *swap, RedefineResult result, const char *format, ...)
    PRINTF_LIKE(3);
/* REDEFINE_DONE when the parsed version may replace the class's. Does not collect. */
RedefineResult swap_compare(Swap *swap);
/* The same for its place among other classes, once all the request's `swaps` have been parsed. It
   collects only in order to leave an exception pending, which is then the reason. */
RedefineResult swap_check_relatives(Thread *thread, Swap *swap, const Swap *swaps, size_t count);
