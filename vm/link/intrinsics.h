/* Finds a method's row in intrinsic_table.h. Each tier makes its own array from that table, so a
   row's number is all that they share. */
#pragma once

#include "vm/core/class.h"

enum { NO_INTRINSIC = -1 };

/* The number of the row that holds for this method in the running JDK, or NO_INTRINSIC. */
int intrinsic_find(const Method *method);
/* Whether the row has a builtin, which then stands in for the method's own code in both tiers. */
bool intrinsic_has_builtin(int row);

/* ---- Atomic methods: those with bytecode that an intrinsic may replace in a recording or its
   replay. The clock stands still inside them, so no tier can tell whether it did. ---- */

/* Before any Java runs. A recording lists every row; a replay takes the recording's list, and does
   without any intrinsic that a later Vitro has added for bytecode. */
void atomic_methods_settle(void);
bool method_is_atomic(const Method *method);
