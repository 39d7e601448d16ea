#include "vm/library/image.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "protocol/support/jdk_home.h"
#include "protocol/support/module_image.h"
#include "vm/options/options.h"

static char *image_path;
static ModuleImage image;

/* The JDK's libjimage, which knows each of jlink's ways to compress. */
static struct {
    void *image;
    int64_t (*find)(void *image, const char *module, const char *version, const char *name,
                    int64_t *size);
    int64_t (*read)(void *image, int64_t location, void *buffer, int64_t size);
} expander;

static void open_expander(void) {
    /* libjimage asks for libzip by name alone, so that must be there already. */
    AUTO_FREE char *zip_path = format_string("%s/lib/libzip.so", options.java_home);
    AUTO_FREE char *path = format_string("%s/lib/libjimage.so", options.java_home);
    void *library = dlopen(zip_path, RTLD_LAZY) ? dlopen(path, RTLD_LAZY) : NULL;
    if (!library) {
        fprintf(stderr, "Error: cannot expand the classes of %s: %s\n", image_path, dlerror());
        return;
    }
    void *(*open_image)(const char *path, int32_t *error) = dlsym(library, "JIMAGE_Open");
    expander.find = dlsym(library, "JIMAGE_FindResource");
    expander.read = dlsym(library, "JIMAGE_GetResource");
    expander.image = open_image(image_path, &(int32_t){0});
}

static Bytes expand(const char *name, const char *module) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_expander);
    int64_t size = 0;
    int64_t place =
        expander.image ? expander.find(expander.image, module, "", strchr(name + 1, '/') + 1, &size)
                       : 0;
    if (!place) {
        return (Bytes){0};
    }
    uint8_t *data = reallocate(NULL, (size_t)size);
    expander.read(expander.image, place, data, size);
    return (Bytes){data, (uint32_t)size};
}

Bytes image_find(const char *name) {
    ImageResource resource = module_image_find(&image, name);
    return resource.is_compressed ? expand(name, resource.module)
                                  : (Bytes){resource.bytes, (uint32_t)resource.size};
}

bool image_holds(const void *address) {
    return (uintptr_t)address - (uintptr_t)image.header < (size_t)image.status.st_size;
}

char *image_linked_options(void) {
    Bytes text = image_find("/java.base/jdk/internal/vm/options");
    char *copy = format_string("%.*s", (int)text.length, text.data ? (const char *)text.data : "");
    if (!image_holds(text.data)) {
        free((void *)text.data);
    }
    return copy;
}

bool image_open(void) {
    image_path = format_string("%s/lib/modules", options.java_home);
    const char *problem = module_image_open(&image, image_path);
    if (problem) {
        fprintf(stderr, "Error: cannot read the JDK's class library %s: %s\n", image_path, problem);
    }
    return !problem;
}

/* The JDK is this user's choice, never the recording's: expanding a class runs its native code. */
static void open_namesake(void) {
    char *home = jdk_home_find();
    AUTO_FREE char *version = home ? jdk_home_version(home) : NULL;
    if (version && same_text(version, options_property("java.vm.version"))) {
        image_path = format_string("%s/lib/modules", home);
        options.java_home = module_image_open(&image, image_path) ? NULL : home;
    }
}

bool image_open_for_replay(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_namesake);
    return options.java_home;
}

Bytes image_mapping_of(const char *path) {
    struct stat asked;
    bool is_same = stat(path, &asked) == 0 && asked.st_dev == image.status.st_dev &&
                   asked.st_ino == image.status.st_ino;
    return is_same ? (Bytes){(const uint8_t *)image.header, (uint32_t)image.status.st_size}
                   : (Bytes){0};
}
