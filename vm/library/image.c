#include "vm/library/image.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/options/options.h"

/* After the header come the two tables of a perfect hash, the locations that the second points
   into, the strings that locations name, and the resources. */
typedef struct Header {
    uint32_t magic;
    uint32_t version;
    uint32_t flags;
    uint32_t resource_count;
    uint32_t table_length;
    uint32_t locations_size;
    uint32_t strings_size;
    int32_t redirections[];
} Header;

#define IMAGE_MAGIC 0xcafedada

enum { HASH_MULTIPLIER = 0x01000193 };

enum Attribute {
    END,
    MODULE,
    FOLDER,
    BASE,
    EXTENSION,
    OFFSET,
    COMPRESSED_SIZE,
    SIZE,
    ATTRIBUTE_COUNT
};

typedef struct Location {
    uint64_t attributes[ATTRIBUTE_COUNT];
} Location;

static struct {
    char *path;
    struct stat status;
    size_t size;
    const Header *header;
    const uint32_t *location_offsets;
    const uint8_t *locations;
    const char *strings;
    const uint8_t *resources;
} image;

static uint32_t place_of(const char *name, uint32_t hash) {
    while (*name) {
        hash = hash * HASH_MULTIPLIER ^ (uint8_t)*name++;
    }
    return (hash & INT32_MAX) % image.header->table_length;
}

/* Each attribute is a byte of kind and length, and then a big-endian number. */
static Location read_location(const uint8_t *next) {
    Location location = {0};
    for (unsigned kind; (kind = *next >> 3) != END && kind < ATTRIBUTE_COUNT;) {
        for (unsigned length = (*next++ & 7) + 1; length; length--) {
            location.attributes[kind] = location.attributes[kind] << 8 | *next++;
        }
    }
    return location;
}

/* What follows a separator and the attribute's text at the start of `name`, or NULL. */
static const char *skip_part(const char *name, char separator, uint64_t text_offset) {
    const char *text = image.strings + text_offset;
    size_t length = strlen(text);
    if (!name || !length) {
        return name;
    }
    return *name == separator && !strncmp(name + 1, text, length) ? name + 1 + length : NULL;
}

/* The hash sends every name somewhere, so the location's own name decides. */
static bool is_named(const Location *location, const char *name) {
    name = skip_part(name, '/', location->attributes[MODULE]);
    name = skip_part(name, '/', location->attributes[FOLDER]);
    name = skip_part(name, '/', location->attributes[BASE]);
    name = skip_part(name, '.', location->attributes[EXTENSION]);
    return name && !*name;
}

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
        fprintf(stderr, "Error: cannot expand the classes of %s: %s\n", image.path, dlerror());
        return;
    }
    void *(*open_image)(const char *path, int32_t *error) = dlsym(library, "JIMAGE_Open");
    expander.find = dlsym(library, "JIMAGE_FindResource");
    expander.read = dlsym(library, "JIMAGE_GetResource");
    expander.image = open_image(image.path, &(int32_t){0});
}

static Bytes expand(const char *name, const Location *location) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_expander);
    const char *module = image.strings + location->attributes[MODULE];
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
    int32_t redirection = image.header->redirections[place_of(name, HASH_MULTIPLIER)];
    if (!redirection) {
        return (Bytes){0};
    }
    uint32_t place =
        redirection < 0 ? (uint32_t)(-1 - redirection) : place_of(name, (uint32_t)redirection);
    Location location = read_location(image.locations + image.location_offsets[place]);
    if (!is_named(&location, name)) {
        return (Bytes){0};
    }
    if (location.attributes[COMPRESSED_SIZE]) {
        return expand(name, &location);
    }
    return (Bytes){image.resources + location.attributes[OFFSET],
                   (uint32_t)location.attributes[SIZE]};
}

bool image_holds(const void *address) {
    return (uintptr_t)address - (uintptr_t)image.header < image.size;
}

char *image_linked_options(void) {
    Bytes text = image_find("/java.base/jdk/internal/vm/options");
    char *copy = format_string("%.*s", (int)text.length, text.data ? (const char *)text.data : "");
    if (!image_holds(text.data)) {
        free((void *)text.data);
    }
    return copy;
}

static bool refuse(const char *reason) {
    fprintf(stderr, "Error: cannot read the JDK's class library %s: %s\n", image.path, reason);
    return false;
}

static bool map_file(void) {
    int file = open(image.path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &image.status)) {
        return false;
    }
    image.size = (size_t)image.status.st_size;
    image.header = mmap(NULL, image.size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    return image.header != MAP_FAILED;
}

bool image_open(void) {
    image.path = format_string("%s/lib/modules", options.java_home);
    if (!map_file()) {
        return refuse(strerror(errno));
    }
    const Header *header = image.header;
    image.location_offsets = (const uint32_t *)header->redirections + header->table_length;
    image.locations = (const uint8_t *)(image.location_offsets + header->table_length);
    image.strings = (const char *)image.locations + header->locations_size;
    image.resources = (const uint8_t *)image.strings + header->strings_size;
    if (header->magic != IMAGE_MAGIC || image.resources > (const uint8_t *)header + image.size) {
        return refuse("it is not a module image");
    }
    return true;
}

Bytes image_mapping_of(const char *path) {
    struct stat asked;
    bool is_same = stat(path, &asked) == 0 && asked.st_dev == image.status.st_dev &&
                   asked.st_ino == image.status.st_ino;
    return is_same ? (Bytes){(const uint8_t *)image.header, (uint32_t)image.size} : (Bytes){0};
}
