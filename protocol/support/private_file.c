#include "protocol/support/private_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int private_folders_make(char *path) {
    int error = 0;
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        error = mkdir(path, S_IRWXU) == 0 || errno == EEXIST ? 0 : error ? error : errno;
        *slash = '/';
    }
    return error;
}

static int open_unnamed(PrivateFile *file) {
    const char *slash = strrchr(file->name, '/');
    AUTO_FREE char *folder =
        format_string("%.*s.", slash ? (int)(slash + 1 - file->name) : 0, file->name);
    bool can_name = access("/proc/self/fd", F_OK) == 0; /* see give_name */
    if (can_name) {
        file->descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    }
    if (!can_name || (file->descriptor < 0 && errno == EOPNOTSUPP)) {
        file->temporary = format_string("%s" PRIVATE_FILE_PREFIX "XXXXXX", folder);
        file->descriptor = mkostemp(file->temporary, O_CLOEXEC);
    }
    return file->descriptor < 0 ? errno : 0;
}

int private_file_create(PrivateFile *file, const char *path, const char *suffix) {
    static atomic_uint count;
    *file = (PrivateFile){-1, format_string("%s", path)};
    size_t length = strlen(file->name);
    bool has_slash = length && file->name[length - 1] == '/';
    struct stat status;
    if (has_slash || (lstat(file->name, &status) == 0 && S_ISDIR(status.st_mode))) {
        AUTO_FREE char *folder = file->name;
        file->name =
            format_string("%s%s" PRIVATE_FILE_PREFIX "%d-%u%s", folder, has_slash ? "" : "/",
                          getpid(), atomic_fetch_add(&count, 1) + 1, suffix);
        file->kept_ending = strlen(suffix);
        int error = private_folders_make(file->name);
        if (error) {
            return error;
        }
    }
    return open_unnamed(file);
}

/* Neither call replaces or follows what is at `name`. */
static bool give_name(const PrivateFile *file, const char *name) {
    if (file->temporary) {
        return link(file->temporary, name) == 0 ||
               (errno == EPERM &&
                renameat2(AT_FDCWD, file->temporary, AT_FDCWD, name, RENAME_NOREPLACE) == 0);
    }
    AUTO_FREE char *source = format_string("/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

int private_file_publish(PrivateFile *file) {
    size_t stem = strlen(file->name) - file->kept_ending;
    char *name = format_string("%s", file->name);
    for (unsigned number = 1; !give_name(file, name); number++) {
        int error = errno;
        free(name);
        if (error != EEXIST) {
            return error;
        }
        name = format_string("%.*s.%u%s", (int)stem, file->name, number, file->name + stem);
    }
    free(file->name);
    file->name = name;
    return 0;
}

void private_file_drop_temporary(PrivateFile *file) {
    if (file->temporary && file->descriptor >= 0) {
        unlink(file->temporary);
    }
    free(file->temporary);
    file->temporary = NULL;
}

void private_file_close(PrivateFile *file) {
    private_file_drop_temporary(file);
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    free(file->name);
}
