#include "vm/tools/perf_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/host/mutex.h"
#include "vm/tools/perf_memory.h"

#define FOLDER_PREFIX P_tmpdir "/hsperfdata_"

static struct {
    Mutex lock; /* orders making the file and exit */
    bool is_ending;
    pid_t owner; /* a forked child runs the exit handlers too */
    char *path;
} own = {MUTEX(PERF_FILE)};

/* Containers often run as a user who has no name. Tools search every such folder. */
static char *folder_path(void) {
    char strings[4 * KIB];
    struct passwd entry;
    struct passwd *user = NULL;
    getpwuid_r(geteuid(), &entry, strings, sizeof strings, &user);
    return user ? format_string(FOLDER_PREFIX "%s", user->pw_name)
                : format_string(FOLDER_PREFIX "%u", geteuid());
}

/* Anyone may have made the name in /tmp, so it counts only as a real folder that is ours alone. */
static DIR *open_folder(const char *path) {
    if (mkdir(path, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH) != 0 && errno != EEXIST) {
        return NULL;
    }
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    bool is_safe = descriptor >= 0 && fstat(descriptor, &status) == 0 &&
                   status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    DIR *folder = is_safe ? fdopendir(descriptor) : NULL;
    if (!folder && descriptor >= 0) {
        close(descriptor);
    }
    return folder;
}

/* The lock tells of a VM in another PID namespace, and the process of a HotSpot too old to lock. */
static bool is_abandoned(int file, pid_t process) {
    return (process == getpid() || (kill(process, 0) != 0 && errno == ESRCH)) &&
           flock(file, LOCK_EX | LOCK_NB) == 0;
}

static void remove_abandoned(DIR *folder) {
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        pid_t process = name[strspn(name, "0123456789")] ? 0 : atoi(name);
        int file = process > 0
                       ? openat(dirfd(folder), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                       : -1;
        if (file >= 0) {
            if (is_abandoned(file, process)) {
                unlinkat(dirfd(folder), name, 0);
            }
            close(file);
        }
    }
}

/* The file holds the command line, so it is private. Its blocks are allocated now, since a store
   to a hole in a full file system would be a SIGBUS. The mapping keeps the lock. */
static void *create_in(DIR *folder, const char *name) {
    int file =
        openat(dirfd(folder), name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) {
        return NULL;
    }
    void *mapping =
        flock(file, LOCK_EX | LOCK_NB) == 0 && posix_fallocate(file, 0, PERF_MEMORY_SIZE) == 0
            ? mmap(NULL, PERF_MEMORY_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
            : MAP_FAILED;
    close(file);
    if (mapping == MAP_FAILED) {
        unlinkat(dirfd(folder), name, 0);
        return NULL;
    }
    perf_memory_copy(mapping);
    return mapping;
}

static void remove_at_exit(void) {
    if (own.owner == getpid()) {
        mutex_lock(&own.lock);
        own.is_ending = true;
        if (own.path) {
            unlink(own.path);
        }
        mutex_unlock(&own.lock);
    }
}

void *perf_file_create(void) {
    /* An exit that has got past its handlers refuses another. */
    if (!own.owner) {
        own.owner = getpid();
        if (atexit(remove_at_exit) != 0) {
            return NULL;
        }
    }
    AUTO_FREE char *path = folder_path();
    DIR *folder = open_folder(path);
    if (!folder) {
        return NULL;
    }
    remove_abandoned(folder);
    AUTO_FREE char *name = format_string("%d", own.owner);
    mutex_lock(&own.lock);
    void *mapping = own.is_ending ? NULL : create_in(folder, name);
    free(own.path);
    own.path = mapping ? format_string("%s/%s", path, name) : NULL;
    mutex_unlock(&own.lock);
    closedir(folder);
    return mapping;
}

bool perf_file_is_gone(void) {
    return access(own.path, F_OK) != 0 && errno == ENOENT;
}

/* ---- Another VM's ---- */

/* The id that the process has for itself, in its own PID namespace; 0 when that is unknown. */
static pid_t innermost_id(pid_t process) {
    AUTO_FREE char *path = format_string("/proc/%d/status", process);
    FILE *status = fopen(path, "re");
    if (!status) {
        return 0;
    }
    AUTO_FREE char *line = NULL;
    pid_t id = 0;
    for (size_t capacity = 0; !id && getline(&line, &capacity, status) > 0;) {
        const char *last = starts_with(line, "NSpid:") ? strrchr(line, '\t') : NULL;
        id = last ? atoi(last) : 0;
    }
    fclose(status);
    return id;
}

static void *map_for_reading(const char *path, size_t *size) {
    int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return NULL;
    }
    struct stat status;
    bool is_usable =
        fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX;
    *size = is_usable ? (size_t)status.st_size : 0;
    void *mapping = *size ? mmap(NULL, *size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return mapping == MAP_FAILED ? NULL : mapping;
}

void *perf_file_map(pid_t process, size_t *size) {
    if (process <= 0 || (kill(process, 0) != 0 && errno == ESRCH)) {
        return NULL;
    }
    pid_t id = innermost_id(process);
    AUTO_FREE char *pattern = id ? format_string("/proc/%d/root" FOLDER_PREFIX "*/%d", process, id)
                                 : format_string(FOLDER_PREFIX "*/%d", process);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    void *mapping = NULL;
    for (size_t i = 0; i < found.gl_pathc && !mapping; i++) {
        mapping = map_for_reading(found.gl_pathv[i], size);
    }
    globfree(&found);
    return mapping;
}
