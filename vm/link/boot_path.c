#include "vm/link/boot_path.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "vm/core/symbol.h"
#include "vm/host/mutex.h"
#include "vm/library/image.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/threads/thread.h"

/* The JDK's reader of jars, which installs no header. */
static struct {
    void *(*open)(const char *path, char **error);
    void *(*find)(void *jar, const char *name, int32_t *size, int32_t *name_length);
    uint8_t (*read)(void *jar, void *entry, void *buffer, char *name);
} zip;

typedef struct PathEntry {
    const char *module; /* the one that it patches, or NULL on the appended path */
    char *path;
    void *jar; /* NULL for a folder */
} PathEntry;

static VECTOR(PathEntry) entries;
static Mutex entries_lock = MUTEX(BOOT_PATH);

static void *open_jar(const char *path) {
    if (!zip.open) {
        AUTO_FREE char *library_path = format_string("%s/lib/libzip.so", options.java_home);
        void *library = dlopen(library_path, RTLD_LAZY);
        zip.open = dlsym(library, "ZIP_Open");
        zip.find = dlsym(library, "ZIP_FindEntry");
        zip.read = dlsym(library, "ZIP_ReadEntry");
    }
    char *error = NULL;
    return zip.open ? zip.open(path, &error) : NULL;
}

static bool add_entry(const char *module, const char *path) {
    struct stat status;
    if (stat(path, &status)) {
        return false;
    }
    mutex_lock(&entries_lock);
    void *jar = S_ISDIR(status.st_mode) ? NULL : open_jar(path);
    bool usable = jar || S_ISDIR(status.st_mode);
    if (usable) {
        VECTOR_PUSH(&entries, (PathEntry){module, strdup(path), jar});
    }
    mutex_unlock(&entries_lock);
    return usable;
}

bool boot_path_append(const char *path) {
    return is_in_replay() || add_entry(NULL, path);
}

/* As on a class path, entries that do not exist are passed over. */
static void add_entries(const char *module, const char *paths) {
    AUTO_FREE char *copy = strdup(paths);
    for (char *rest = copy, *path; (path = strsep(&rest, ":"));) {
        add_entry(module, path);
    }
}

void boot_path_open(void) {
    VECTOR_EACH (patch, &options.patches) {
        const char *equals = strchr(*patch, '=');
        if (equals) {
            add_entries(symbol_intern(*patch, (size_t)(equals - *patch))->text, equals + 1);
        }
    }
    if (options.boot_class_path) {
        add_entries(NULL, options.boot_class_path);
    }
}

static Bytes read_from_folder(const char *folder, const char *name) {
    AUTO_FREE char *path = format_string("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) {
        return (Bytes){0};
    }
    struct stat status;
    Bytes bytes = {0};
    if (fstat(fileno(file), &status) == 0) {
        uint8_t *data = reallocate(NULL, (size_t)status.st_size);
        bytes = (Bytes){data, (uint32_t)fread(data, 1, (size_t)status.st_size, file)};
    }
    fclose(file);
    return bytes;
}

static Bytes read_from_jar(void *jar, const char *name) {
    int32_t size = 0;
    int32_t name_length = 0;
    void *entry = zip.find(jar, name, &size, &name_length);
    if (!entry) {
        return (Bytes){0};
    }
    uint8_t *data = reallocate(NULL, (size_t)size);
    AUTO_FREE char *entry_name = allocate_zeroed((size_t)name_length + 1);
    return (Bytes){data, zip.read(jar, entry, data, entry_name) ? (uint32_t)size : 0};
}

Bytes path_entry_read(const char *entry, const char *name) {
    Bytes bytes = read_from_folder(entry, name);
    void *jar = !bytes.data && image_open_for_replay() ? open_jar(entry) : NULL;
    return jar ? read_from_jar(jar, name) : bytes;
}

static BootFile read_from_entries(const char *module, const char *name) {
    BootFile file = {0};
    mutex_lock(&entries_lock);
    VECTOR_EACH (entry, &entries) {
        if (!file.bytes.data && (module && entry->module ? same_text(module, entry->module)
                                                         : module == entry->module)) {
            file = (BootFile){entry->jar ? read_from_jar(entry->jar, name)
                                         : read_from_folder(entry->path, name),
                              entry->path};
        }
    }
    mutex_unlock(&entries_lock);
    return file;
}

static BootFile read_from_path(const char *module_name, const Symbol *class_name) {
    AUTO_FREE char *resource =
        format_string("/%s/%s.class", module_name ? module_name : "", class_name->text);
    BootFile file = read_from_entries(module_name, strchr(resource + 1, '/') + 1);
    if (file.bytes.data || !module_name) {
        return file;
    }
    return (BootFile){image_find(resource), NULL};
}

/* For a class that only a debugger needs. */
static BootFile read_off_the_record(const char *module_name, const Symbol *class_name) {
    BootFile file = {0};
    if (module_name && image_open_for_replay()) {
        file = read_from_path(module_name, class_name);
    }
    const BootFile *recorded = file.bytes.data ? NULL : class_file_search(class_name);
    return recorded ? *recorded : file;
}

static BootFile read_from_recording(const char *module_name, const Symbol *class_name) {
    const BootFile *file = class_file_find(class_name);
    if (file) {
        return *file;
    }
    if (!is_replaying() || current_thread->service) {
        return read_off_the_record(module_name, class_name);
    }
    replay_await(); /* the recording may end before the class */
    file = class_file_search(class_name);
    if (!file) {
        replay_diverge("it came to load %s, which the recorded run did not", class_name->text);
    }
    return *file;
}

BootFile boot_path_read(const char *module_name, const Symbol *class_name) {
    if (is_in_replay()) {
        return read_from_recording(module_name, class_name);
    }
    BootFile file = read_from_path(module_name, class_name);
    if (is_recording()) {
        class_file_record(class_name, file);
    }
    return file;
}
