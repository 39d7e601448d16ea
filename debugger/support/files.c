#include "debugger/support/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A class path of "." may be a whole home folder; a search gives up rather than walk all of it. */
enum { MOST_ENTRIES_SEARCHED = 100000, READ_SIZE = 64 << 10, OPEN_FOLDERS = 16 };

bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

int64_t file_changed_at(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ctim.tv_sec * NANOSECONDS + status.st_ctim.tv_nsec
                                    : 0;
}

const char *path_parent(const char *path) {
    return dirname(scratch_text(path));
}

const char *path_installed(const char *path) {
    AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
    return scratch_format("%s/%s", path_parent(path_parent(self ? self : ".")), path);
}

Buffer *file_read(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > LARGEST_FILE_READ) {
        errno = EFBIG;
        return NULL;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return NULL;
    }
    Buffer *content = scratch_buffer();
    ssize_t count;
    do {
        size_t before = content->length;
        count = read(file, buffer_extend(content, READ_SIZE), READ_SIZE);
        buffer_truncate(content, before + LARGER(count, 0));
    } while (count > 0 && content->length <= LARGEST_FILE_READ);
    int error = count > 0 ? EFBIG : errno;
    close(file);
    errno = error;
    return count == 0 ? content : NULL;
}

Buffer *file_read_text(const char *path) {
    Buffer *text = file_read(path);
    if (!text && errno == EFBIG) {
        fail("Cannot read %s: it is larger than %d MiB.", path, LARGEST_FILE_READ >> 20);
    }
    if (!text) {
        fail("Cannot read %s: %s.", path, strerror(errno));
    }
    if (strlen(buffer_text(text)) < text->length) {
        fail("Cannot read %s: it has NUL bytes, as UTF-16 does. Save it as UTF-8.", path);
    }
    return text;
}

void file_write(const char *path, const void *bytes, size_t length) {
    FILE *file = fopen(path, "we");
    bool written = file && fwrite(bytes, 1, length, file) == length;
    if (!file || fclose(file) != 0 || !written) {
        fail("Cannot write %s: %s.", path, strerror(errno));
    }
}

static void close_directory(void *directory) {
    closedir(directory);
}

WordList directory_names(const char *path) {
    WordList names = {0};
    DIR *directory = opendir(path);
    if (!directory) {
        return names;
    }
    scratch_own(directory, close_directory);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] != '.') {
            SCRATCH_PUSH(&names, scratch_text(entry->d_name));
        }
    }
    words_sort(&names);
    return names;
}

WordList directory_search(const char *root, const char *suffix) {
    WordList found = {0};
    WordList folders = {0};
    SCRATCH_PUSH(&folders, "");
    size_t seen = 0;
    for (size_t i = 0; i < folders.count && seen < MOST_ENTRIES_SEARCHED; i++) {
        const char *folder = folders.items[i];
        DIR *directory = opendir(scratch_format("%s/%s", root, folder));
        for (const struct dirent *entry; directory && (entry = readdir(directory)); seen++) {
            if (ends_with(entry->d_name, suffix)) {
                SCRATCH_PUSH(&found, scratch_format("%s%s", folder, entry->d_name));
            } else if ((entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) &&
                       !strchr(entry->d_name, '.')) {
                SCRATCH_PUSH(&folders, scratch_format("%s%s/", folder, entry->d_name));
            }
        }
        if (directory) {
            closedir(directory);
        }
    }
    words_sort(&found);
    return found;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind,
                        UNUSED struct FTW *walk) {
    return remove(path);
}

void directory_remove(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

WordList text_lines(Arena *arena, char *text, size_t length) {
    WordList lines = {0};
    char *end = text + length;
    if (starts_with(text, BYTE_ORDER_MARK)) {
        text += strlen(BYTE_ORDER_MARK);
    }
    while (text < end) {
        VECTOR_PUSH_IN(arena, &lines, text);
        while (text < end && *text != '\n' && *text != '\r') {
            text++;
        }
        size_t ending = text[0] == '\r' && text[1] == '\n' ? 2 : 1;
        *text = '\0';
        text += ending;
    }
    return lines;
}
