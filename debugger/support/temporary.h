/* A private folder that does not outlive vdb, even if that is killed. */
#pragma once

#include "debugger/support/watchdog.h"

typedef struct TemporaryFolder {
    char *path; /* absolute; NULL while there is none */
    Watchdog watchdog;
} TemporaryFolder;

void temporary_folder_make(TemporaryFolder *folder);
/* These do nothing if there is none. */
void temporary_folder_remove(TemporaryFolder *folder);
void temporary_folder_leave(TemporaryFolder *folder);
