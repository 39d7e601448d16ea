#include "protocol/dump/folder.h"

#include <dirent.h>
#include <fnmatch.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/support/vector.h"

typedef struct DumpFile {
    char *path;
    struct stat status;
} DumpFile;

typedef VECTOR(DumpFile) DumpFiles;

char *dump_folder(void) {
    const char *state = secure_getenv("XDG_STATE_HOME");
    if (state && *state == '/') {
        return format_string("%s/vitro/dumps", state);
    }
    const char *home = secure_getenv("HOME");
    const struct passwd *user = home && *home == '/' ? NULL : getpwuid(geteuid());
    home = user ? user->pw_dir : home;
    return home && *home == '/' ? format_string("%s/.local/state/vitro/dumps", home) : NULL;
}

static int newest_first(const void *left, const void *right) {
    struct timespec first = ((const DumpFile *)left)->status.st_mtim;
    struct timespec second = ((const DumpFile *)right)->status.st_mtim;
    return first.tv_sec != second.tv_sec ? (first.tv_sec < second.tv_sec ? 1 : -1)
                                         : (int)(second.tv_nsec - first.tv_nsec);
}

/* Only the files that Vitro named, so a dump that the user renamed is kept. */
static DumpFiles list_dumps(Arena *arena) {
    DumpFiles files = {0};
    AUTO_FREE char *folder = dump_folder();
    DIR *directory = folder ? opendir(folder) : NULL;
    if (!directory) {
        return files;
    }
    for (const struct dirent *entry; (entry = readdir(directory));) {
        DumpFile file = {.path = arena_format(arena, "%s/%s", folder, entry->d_name)};
        if (fnmatch(DUMP_PREFIX "[0-9]*" DUMP_SUFFIX, entry->d_name, 0) == 0 &&
            lstat(file.path, &file.status) == 0 && S_ISREG(file.status.st_mode)) {
            VECTOR_PUSH_IN(arena, &files, file);
        }
    }
    closedir(directory);
    if (files.count) {
        qsort(files.items, files.count, sizeof(DumpFile), newest_first);
    }
    return files;
}

char *dump_folder_latest(void) {
    AUTO_RELEASE Arena arena = {0};
    DumpFiles files = list_dumps(&arena);
    return files.count ? format_string("%s", files.items[0].path) : NULL;
}

void dump_folder_prune(void) {
    AUTO_RELEASE Arena arena = {0};
    DumpFiles files = list_dumps(&arena);
    size_t total = 0;
    VECTOR_EACH (file, &files) {
        total += (size_t)file->status.st_size;
        if (total > DUMP_FOLDER_LIMIT && file != files.items) {
            unlink(file->path);
        }
    }
}
