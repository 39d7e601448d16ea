/* The user's private folder of dumps. The caller frees each path. */
#pragma once

#include "protocol/support/private_file.h"

#define DUMP_PREFIX PRIVATE_FILE_PREFIX
#define DUMP_SUFFIX ".vdump"

/* NULL if the user has no home. The folder may not exist yet. */
char *dump_folder(void);
/* The newest dump there, or NULL. */
char *dump_folder_latest(void);
/* Keeps the folder's size in bounds, once this process has added a dump. It removes only files with
   names that Vitro generates, never the added one, and reports each. */
void dump_folder_prune(const char *added, void (*removed)(const char *path));
