#include "vm/link/boot_path.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "vm/classfile/symbol.h"
#include "vm/runtime/options.h"

/* The JDK's readers of its module image and of jars, which install no headers. */
static struct {
    void *(*open)(const char *path, int32_t *error);
    int64_t (*find)(void *image, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*read)(void *image, int64_t location, void *buffer, int64_t size);
    void *file;
} image;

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
static pthread_mutex_t entries_lock = PTHREAD_MUTEX_INITIALIZER;

static void *jdk_function(const char *library, const char *name) {
    AUTO_FREE char *path = format_string("%s/lib/%s", options.java_home, library);
    void *handle = dlopen(path, RTLD_LAZY);
    return handle ? dlsym(handle, name) : NULL;
}

static void *open_jar(const char *path) {
    if (!zip.open) {
        zip.open = jdk_function("libzip.so", "ZIP_Open");
        zip.find = jdk_function("libzip.so", "ZIP_FindEntry");
        zip.read = jdk_function("libzip.so", "ZIP_ReadEntry");
    }
    char *error = NULL;
    return zip.open ? zip.open(path, &error) : NULL;
}

static bool add_entry(const char *module, const char *path) {
    struct stat status;
    if (stat(path, &status)) {
        return false;
    }
    pthread_mutex_lock(&entries_lock);
    void *jar = S_ISDIR(status.st_mode) ? NULL : open_jar(path);
    bool usable = jar || S_ISDIR(status.st_mode);
    if (usable) {
        VECTOR_PUSH(&entries, (PathEntry){module, strdup(path), jar});
    }
    pthread_mutex_unlock(&entries_lock);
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

bool boot_path_open(void) {
    AUTO_FREE char *path = format_string("%s/lib/modules", options.java_home);
    image.open = jdk_function("libjimage.so", "JIMAGE_Open");
    image.find = jdk_function("libjimage.so", "JIMAGE_FindResource");
    image.read = jdk_function("libjimage.so", "JIMAGE_GetResource");
    int32_t error = 0;
    if (!image.open || !(image.file = image.open(path, &error))) {
        fprintf(stderr, "Error: cannot read the JDK's class library %s\n", path);
        return false;
    }
    VECTOR_EACH (patch, &options.patches) {
        const char *equals = strchr(*patch, '=');
        if (equals) {
            add_entries(symbol_intern(*patch, (size_t)(equals - *patch))->text, equals + 1);
        }
    }
    if (options.boot_class_path) {
        add_entries(NULL, options.boot_class_path);
    }
    return true;
}

static Bytes read_from_folder(const char *folder, const char *name) {
    AUTO_FREE char *path = format_string("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) {
        return (Bytes){0};
    }
    struct stat status = {0};
    fstat(fileno(file), &status);
    uint8_t *data = reallocate(NULL, (size_t)status.st_size);
    size_t length = fread(data, 1, (size_t)status.st_size, file);
    fclose(file);
    return (Bytes){data, (uint32_t)length};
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
    pthread_mutex_lock(&entries_lock);
    VECTOR_EACH (entry, &entries) {
        if (!file.bytes.data && (module && entry->module ? !strcmp(module, entry->module) : module == entry->module)) {
            file = (BootFile){entry->jar ? read_from_jar(entry->jar, name) : read_from_folder(entry->path, name), entry->path};
        }
    }
    pthread_mutex_unlock(&entries_lock);
    return file;
}

static BootFile read_from_image(const char *module, const char *name) {
    int64_t size = 0;
    int64_t location = image.find(image.file, module, "9.0", name, &size);
    if (!location) {
        return (BootFile){0};
    }
    uint8_t *data = reallocate(NULL, (size_t)size);
    image.read(image.file, location, data, size);
    AUTO_FREE char *source = format_string("jrt:/%s", module);
    return (BootFile){{data, (uint32_t)size}, symbol_of(source)->text};
}

BootFile boot_path_read(const char *module_name, const Symbol *class_name) {
    AUTO_FREE char *name = format_string("%s.class", class_name->text);
    BootFile file = read_from_entries(module_name, name);
    return file.bytes.data || !module_name ? file : read_from_image(module_name, name);
}
