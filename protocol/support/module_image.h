/* A JDK's module image, lib/modules, mapped and read in place. It is part of the installed JDK, so
   its tables are trusted. */
#pragma once

#include <sys/stat.h>

#include "protocol/support/base.h"

typedef struct ModuleImage {
    struct stat status;
    const struct ModuleImageHeader *header; /* the start of the mapping, which is never undone */
    const uint32_t *location_offsets;
    const uint8_t *locations;
    const char *strings;
    const uint8_t *resources;
} ModuleImage;

typedef struct ImageResource {
    const uint8_t *bytes; /* NULL if there is no such resource */
    size_t size;
    bool is_compressed; /* by jlink, so that the bytes are of no use as they are */
    const char *module;
} ImageResource;

/* Returns NULL, or the reason why the file cannot be used. */
const char *module_image_open(ModuleImage *image, const char *path);
/* `name` is "/module/path/File.class". */
ImageResource module_image_find(const ModuleImage *image, const char *name);
/* The module that has this dotted package, or NULL. */
const char *module_image_module_of(const ModuleImage *image, const char *package);
