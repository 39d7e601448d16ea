/* The user's private folder of dumps. The caller frees each path. */
#pragma once

#include "protocol/support/base.h"

#define DUMP_PREFIX "vitro-"
#define DUMP_SUFFIX ".vdump"

/* The oldest dumps there are removed to keep their total below this. */
#define DUMP_FOLDER_LIMIT GIB

/* NULL if the user has no home. The folder may not exist yet. */
char *dump_folder(void);
/* The newest dump there, or NULL. */
char *dump_folder_latest(void);
/* Never removes the newest. */
void dump_folder_prune(void);
