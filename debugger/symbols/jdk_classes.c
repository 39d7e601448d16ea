#include "debugger/symbols/jdk_classes.h"

#include "debugger/symbols/class_file.h"
#include "debugger/symbols/jdk.h"
#include "protocol/support/module_image.h"
#include "protocol/support/table.h"

static struct {
    const char *home; /* of the image */
    ModuleImage image;
    Arena arena;
    Table classes; /* by the address of the file's bytes */
} jdk;

static bool has_image(void) {
    const char *home = jdk_home();
    if (home != jdk.home) {
        jdk.home = home;
        jdk.image = (ModuleImage){0}; /* the old one stays mapped, for the mirrors of its classes */
        if (home) {
            module_image_open(&jdk.image, scratch_format("%s/lib/modules", home));
        }
    }
    return jdk.image.header;
}

ClassMirror *jdk_class(const char *binary_name) {
    const char *dot = strrchr(binary_name, '.');
    const char *module =
        dot && has_image()
            ? module_image_module_of(&jdk.image, scratch_copy(binary_name, dot - binary_name))
            : NULL;
    if (!module) {
        return NULL;
    }
    ImageResource file = module_image_find(
        &jdk.image, scratch_format("/%s/%s.class", module, with_replaced(binary_name, '.', '/')));
    if (!file.bytes || file.is_compressed) {
        return NULL;
    }
    ClassMirror *class = table_get(&jdk.classes, (uintptr_t)file.bytes);
    if (!class) {
        class = class_file_read(&jdk.arena, file.bytes, file.size);
        table_put(&jdk.classes, (uintptr_t)file.bytes, class);
    }
    return class;
}

void jdk_module_packages(const char *module, WordList *packages) {
    const char *path = scratch_format("/%s/module-info.class", module);
    ImageResource file = has_image() ? module_image_find(&jdk.image, path) : (ImageResource){0};
    if (!file.bytes || file.is_compressed) {
        return;
    }
    ModuleExports exports = module_info_read(file.bytes, file.size);
    VECTOR_EACH (package, &exports.packages) {
        SCRATCH_PUSH(packages, *package);
    }
    VECTOR_EACH (required, &exports.modules) {
        jdk_module_packages(*required, packages);
    }
}
