#include "vm/link/boot_path.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "vm/core/symbol.h"
#include "vm/host/mutex.h"
#include "vm/library/image.h"
#include "vm/options/options.h"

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
    return add_entry(NULL, path);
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

BootFile boot_path_read(const char *module_name, const Symbol *class_name) {
    AUTO_FREE char *resource =
        format_string("/%s/%s.class", module_name ? module_name : "", class_name->text);
    BootFile file = read_from_entries(module_name, strchr(resource + 1, '/') + 1);
    if (file.bytes.data || !module_name) {
        return file;
    }
    return (BootFile){image_find(resource), NULL};
}
