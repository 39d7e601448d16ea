/* Lambdas that are compiled to numbered classes, as Groovy's are, and Kotlin's before version 2.
   An object cannot keep old code that its class has lost. So where an edit has renumbered them,
   the only way to keep objects from running another lambda's body is to refuse the swap. */
#pragma once

#include "vm/link/swap_rules.h"

/* Whether the swap, which is one of `swaps`, may give such a class the code of another. */
bool lambda_class_is_renumbered(const Swap *swap, const Swap *swaps, size_t count);
