#include "debugger/support/temporary.h"

#include <errno.h>

#include "debugger/support/files.h"

static void remove_folder(const void *path) {
    directory_remove(path);
}

void temporary_folder_make(TemporaryFolder *folder) {
    const char *parent = getenv("TMPDIR") && *getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    char *path = scratch_format("%s/vdb-XXXXXX", parent);
    if (!mkdtemp(path)) {
        fail("Cannot make a folder in %s: %s.", parent, strerror(errno));
    }
    folder->path = realpath(path, NULL);
    folder->watchdog = watchdog_start(remove_folder, folder->path);
}

void temporary_folder_remove(TemporaryFolder *folder) {
    if (folder->path) {
        directory_remove(folder->path);
    }
    temporary_folder_leave(folder);
}

void temporary_folder_leave(TemporaryFolder *folder) {
    if (folder->path) {
        watchdog_dismiss(folder->watchdog);
    }
    free(folder->path);
    folder->path = NULL;
}
