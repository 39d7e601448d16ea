/* Memory for machine code, mapped twice so that no address is both writable and executable. */
#pragma once

#include "protocol/support/base.h"

typedef struct CodeMemory {
    char *executable;
    char *writable;
    size_t size;
    int file; /* behind both views, or -1 when they are anonymous */
} CodeMemory;

/* False, with errno set, when the system refuses. */
bool code_memory_map(CodeMemory *memory, size_t size);
/* The same for a process whose forks must each have code of their own. The two views of private
   memory would part at the first write, so here they are one, writable and executable. */
bool code_memory_map_private(CodeMemory *memory, size_t size);
/* After new code has been written where other code has run. */
void code_memory_note_rewritten(const CodeMemory *memory, size_t offset, size_t size);
