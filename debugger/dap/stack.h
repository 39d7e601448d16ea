/* Threads and their stacks. A thread's id is its number at the prompt. */
#pragma once

#include "debugger/dap/adapter.h"

/* By the argument `threadId`. */
ObjectHandle thread_named_in(Adapter *adapter, const cJSON *arguments);
/* Zero if none is selected. */
int32_t selected_thread_id(Adapter *adapter);
