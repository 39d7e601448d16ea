#include "protocol/support/module_image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* After the header come the two tables of a perfect hash, the locations that the second points
   into, the strings that locations name, and the resources. */
typedef struct ModuleImageHeader {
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

static uint32_t place_of(const ModuleImage *image, const char *name, uint32_t hash) {
    while (*name) {
        hash = hash * HASH_MULTIPLIER ^ (uint8_t)*name++;
    }
    return (hash & INT32_MAX) % image->header->table_length;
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
static const char *skip_part(const ModuleImage *image, const char *name, char separator,
                             uint64_t text_offset) {
    const char *text = image->strings + text_offset;
    size_t length = strlen(text);
    if (!name || !length) {
        return name;
    }
    return *name == separator && !strncmp(name + 1, text, length) ? name + 1 + length : NULL;
}

/* The hash sends every name somewhere, so the location's own name decides. */
static bool is_named(const ModuleImage *image, const Location *location, const char *name) {
    name = skip_part(image, name, '/', location->attributes[MODULE]);
    name = skip_part(image, name, '/', location->attributes[FOLDER]);
    name = skip_part(image, name, '/', location->attributes[BASE]);
    name = skip_part(image, name, '.', location->attributes[EXTENSION]);
    return name && !*name;
}

ImageResource module_image_find(const ModuleImage *image, const char *name) {
    int32_t redirection = image->header->redirections[place_of(image, name, HASH_MULTIPLIER)];
    if (!redirection) {
        return (ImageResource){0};
    }
    uint32_t place = redirection < 0 ? (uint32_t)(-1 - redirection)
                                     : place_of(image, name, (uint32_t)redirection);
    Location location = read_location(image->locations + image->location_offsets[place]);
    if (!is_named(image, &location, name)) {
        return (ImageResource){0};
    }
    return (ImageResource){image->resources + location.attributes[OFFSET],
                           location.attributes[SIZE], location.attributes[COMPRESSED_SIZE] != 0,
                           image->strings + location.attributes[MODULE]};
}

/* A package's resource lists the modules that have a folder of its name. */
const char *module_image_module_of(const ModuleImage *image, const char *package) {
    struct {
        uint32_t is_empty;
        uint32_t name;
    } module;
    AUTO_FREE char *name = format_string("/packages/%s", package);
    ImageResource modules = module_image_find(image, name);
    for (size_t at = 0; at + sizeof module <= modules.size; at += sizeof module) {
        memcpy(&module, modules.bytes + at, sizeof module);
        if (!module.is_empty) {
            return image->strings + module.name;
        }
    }
    return NULL;
}

static const Header *map_file(const char *path, struct stat *status) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return NULL;
    }
    void *mapping = fstat(file, status)
                        ? MAP_FAILED
                        : mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    return mapping == MAP_FAILED ? NULL : mapping;
}

const char *module_image_open(ModuleImage *image, const char *path) {
    const Header *header = map_file(path, &image->status);
    if (!header) {
        return strerror(errno);
    }
    image->location_offsets = (const uint32_t *)header->redirections + header->table_length;
    image->locations = (const uint8_t *)(image->location_offsets + header->table_length);
    image->strings = (const char *)image->locations + header->locations_size;
    image->resources = (const uint8_t *)image->strings + header->strings_size;
    if (header->magic != IMAGE_MAGIC ||
        image->resources > (const uint8_t *)header + image->status.st_size) {
        return "it is not a module image";
    }
    image->header = header;
    return NULL;
}
