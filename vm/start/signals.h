/* The process's signals. */
#pragma once

#include "vm/core/types.h"

/* Before the VM boots: the dispositions and limits that the class library counts on. */
void signals_prepare_process(void);
/* Starts their dispatch, after the library's first phase. */
bool signals_start(Thread *thread);
