#include "debugger/symbols/archive.h"

#include <stdio.h>
#include <zip.h>

/* A jar may have a launch script in front, and offsets that count from the script's end. The zip
   then starts at its first entry's signature. */
static zip_t *open_behind_script(const char *path) {
    enum { LONGEST_SCRIPT = 1 << 20 };
    static const char signature[] = "PK\3\4";
    AUTO_FREE char *start = allocate_zeroed(LONGEST_SCRIPT);
    FILE *file = fopen(path, "rbe");
    size_t length = file ? fread(start, 1, LONGEST_SCRIPT, file) : 0;
    if (file) {
        fclose(file);
    }
    const char *first_entry = memmem(start, length, signature, strlen(signature));
    zip_source_t *source =
        first_entry ? zip_source_file_create(path, first_entry - start, -1, NULL) : NULL;
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!zip) {
        zip_source_free(source);
    }
    return zip;
}

/* libzip converts each entry's date with mktime, which without TZ looks at /etc/localtime every
   time. The variable must not stay, or the program would inherit it. */
static zip_t *open_zip(const char *path) {
    bool lacks_zone = !getenv("TZ");
    if (lacks_zone) {
        setenv("TZ", "UTC0", false);
    }
    zip_t *zip = zip_open(path, ZIP_RDONLY, NULL);
    zip = zip ? zip : open_behind_script(path);
    if (lacks_zone) {
        unsetenv("TZ");
    }
    return zip;
}

bool archive_open(Arena *arena, Archive *archive, const char *path) {
    AUTO_FREE char *absolute = realpath(path, NULL);
    if (!absolute) {
        return false;
    }
    archive->path = arena_text(arena, absolute);
    archive->changed_at = file_changed_at(path);
    archive->zip = is_file(path) ? open_zip(path) : NULL;
    return archive->zip || is_directory(path);
}

void archive_refresh(Archive *archive) {
    int64_t changed = file_changed_at(archive->path);
    if (changed != archive->changed_at && is_file(archive->path)) {
        archive_close(archive);
        *archive = (Archive){archive->path, open_zip(archive->path), changed};
    }
}

void archive_close(const Archive *archive) {
    if (archive->zip) {
        zip_discard(archive->zip);
    }
}

const char *archive_location(const Archive *archive, const char *name) {
    return scratch_format("%s%s/%s", archive->path, archive->zip ? "!" : "", name);
}

Buffer *archive_read(const Archive *archive, const char *name) {
    if (!archive->zip) {
        const char *path = archive_location(archive, name);
        return is_file(path) ? file_read(path) : NULL;
    }
    zip_stat_t status;
    if (zip_stat(archive->zip, name, 0, &status) != 0 || status.size > LARGEST_FILE_READ) {
        return NULL;
    }
    zip_file_t *file = zip_fopen_index(archive->zip, status.index, 0);
    if (!file) {
        return NULL;
    }
    Buffer *content = scratch_buffer();
    zip_int64_t count = zip_fread(file, buffer_extend(content, status.size), status.size);
    zip_fclose(file);
    return count == (zip_int64_t)status.size ? content : NULL;
}

WordList archive_names(const Archive *archive, const char *suffix) {
    if (!archive->zip) {
        return directory_search(archive->path, suffix);
    }
    WordList names = {0};
    for (zip_int64_t i = 0, count = zip_get_num_entries(archive->zip, 0); i < count; i++) {
        const char *name = zip_get_name(archive->zip, i, 0);
        if (name && ends_with(name, suffix)) {
            SCRATCH_PUSH(&names, name);
        }
    }
    return names;
}
