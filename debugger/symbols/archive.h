/* A tree of files to look things up in: a folder, a jar or a zip. */
#pragma once

#include "debugger/support/files.h"

typedef struct Archive {
    const char *path;
    struct zip *zip; /* NULL for a folder */
    int64_t changed_at;
} Archive;

/* False if `path` is neither. The archive's path is made absolute, in `arena`. */
bool archive_open(Arena *arena, Archive *archive, const char *path);
/* Opens a zip again if its file has changed. */
void archive_refresh(Archive *archive);
void archive_close(const Archive *archive);
/* NULL when there is no such file. */
Buffer *archive_read(const Archive *archive, const char *name);
WordList archive_names(const Archive *archive, const char *suffix);
/* How to tell the user where a file is. */
const char *archive_location(const Archive *archive, const char *name);
