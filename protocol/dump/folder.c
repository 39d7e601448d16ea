#include "protocol/dump/folder.h"

#include <dirent.h>
#include <pthread.h>
#include <pwd.h>
#include <regex.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/support/table.h"
#include "protocol/support/vector.h"

/* For a process's own dumps, and again for all others together. Counting the two apart means that
   nothing a process writes can push out the dumps that were there before. */
#define FOLDER_LIMIT GIB
/* A process that holds more than this gives up its dumps before older ones of others go. */
#define FAIR_SHARE (FOLDER_LIMIT / 4)

/* A process id, a serial number, and one more number if that name was taken. */
#define GENERATED_NAME "^" DUMP_PREFIX "[1-9][0-9]*-[1-9][0-9]*(\\.[1-9][0-9]*)?\\" DUMP_SUFFIX "$"

typedef struct DumpFile {
    char *path;
    uint64_t pid;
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

static int oldest_first(const void *left, const void *right) {
    struct timespec first = ((const DumpFile *)left)->status.st_mtim;
    struct timespec second = ((const DumpFile *)right)->status.st_mtim;
    return first.tv_sec != second.tv_sec ? (first.tv_sec > second.tv_sec ? 1 : -1)
                                         : (int)(first.tv_nsec - second.tv_nsec);
}

/* Only the files that Vitro named, so a dump that the user renamed is kept. */
static DumpFiles list_dumps(Arena *arena) {
    DumpFiles files = {0};
    AUTO_FREE char *folder = dump_folder();
    DIR *directory = folder ? opendir(folder) : NULL;
    if (!directory) {
        return files;
    }
    regex_t generated;
    INVARIANT(regcomp(&generated, GENERATED_NAME, REG_EXTENDED | REG_NOSUB) == 0);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        DumpFile file = {.path = arena_format(arena, "%s/%s", folder, entry->d_name)};
        if (regexec(&generated, entry->d_name, 0, NULL, 0) == 0 &&
            lstat(file.path, &file.status) == 0 && S_ISREG(file.status.st_mode)) {
            file.pid = strtoull(entry->d_name + strlen(DUMP_PREFIX), NULL, 10);
            VECTOR_PUSH_IN(arena, &files, file);
        }
    }
    regfree(&generated);
    closedir(directory);
    if (files.count) {
        qsort(files.items, files.count, sizeof(DumpFile), oldest_first);
    }
    return files;
}

char *dump_folder_latest(void) {
    AUTO_RELEASE Arena arena = {0};
    DumpFiles files = list_dumps(&arena);
    return files.count ? format_string("%s", VECTOR_LAST(&files).path) : NULL;
}

static size_t total_size(const DumpFiles *files) {
    size_t total = 0;
    VECTOR_EACH (file, files) {
        total += (size_t)file->status.st_size;
    }
    return total;
}

/* The oldest dump of a process that has more than its share, or else the oldest of all. */
static size_t choose_victim(const DumpFiles *files) {
    Table held = {0};
    VECTOR_EACH (file, files) {
        uintptr_t bytes = (uintptr_t)table_get(&held, file->pid) + (uintptr_t)file->status.st_size;
        table_put(&held, file->pid, (void *)LARGER(bytes, 1));
    }
    size_t victim = 0;
    while (victim < files->count &&
           (uintptr_t)table_get(&held, files->items[victim].pid) <= FAIR_SHARE) {
        victim++;
    }
    table_free(&held);
    return victim < files->count ? victim : 0;
}

static void prune(DumpFiles files, void (*removed)(const char *path)) {
    while (total_size(&files) >= FOLDER_LIMIT) {
        size_t victim = choose_victim(&files);
        if (unlink(files.items[victim].path) == 0) {
            removed(files.items[victim].path);
        }
        VECTOR_REMOVE(&files, victim);
    }
}

static uint64_t hash_of_path(const char *path) {
    return hash_bytes(path, strlen(path)) | 1;
}

void dump_folder_prune(const char *added, void (*removed)(const char *path)) {
    /* By name, since every container has a process 1. */
    static Table written;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    AUTO_RELEASE Arena arena = {0};
    DumpFiles own = {0};
    DumpFiles others = {0};
    pthread_mutex_lock(&lock);
    table_put(&written, hash_of_path(added), &written);
    DumpFiles files = list_dumps(&arena);
    VECTOR_EACH (file, &files) {
        if (!table_get(&written, hash_of_path(file->path))) {
            VECTOR_PUSH_IN(&arena, &others, *file);
        } else if (!same_text(file->path, added)) {
            VECTOR_PUSH_IN(&arena, &own, *file);
        }
    }
    prune(own, removed);
    prune(others, removed);
    pthread_mutex_unlock(&lock);
}
