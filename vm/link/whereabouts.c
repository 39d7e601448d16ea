#include "vm/link/whereabouts.h"

#include <string.h>

#include "vm/core/names.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/runtime/strings.h"
#include "vm/threads/hooks.h"

const char *loader_name(Arena *arena, const Loader *loader) {
    const Object *object = handle_get(loader->object);
    if (!object) {
        return "'bootstrap'";
    }
    AUTO_FREE char *name = string_text(loader_object_description(object));
    return name ? arena_string(arena, name, strlen(name)) : class_name(arena, object_class(object));
}

/* The JDK's own modules are named without their version. */
static bool shows_version(const Module *module) {
    return module->version && !(module->location && starts_with(module->location->text, "jrt:/") &&
                                loader_is_privileged(module->loader));
}

static const char *module_place(Arena *arena, const Class *class) {
    const Module *module = class_module(class);
    const char *loader = loader_name(arena, class->loader);
    if (!module->name) {
        return arena_format(arena, "unnamed module of loader %s", loader);
    }
    bool versioned = shows_version(module);
    return arena_format(arena, "module %s%s%s of loader %s", module->name->text,
                        versioned ? "@" : "", versioned ? module->version->text : "", loader);
}

const char *class_place(Arena *arena, const Class *class) {
    return arena_format(arena, "%s is in %s", class_name(arena, class), module_place(arena, class));
}

const char *class_places(Arena *arena, const Class *first, const Class *second) {
    if (class_module(first) != class_module(second)) {
        return arena_format(arena, "%s; %s", class_place(arena, first), class_place(arena, second));
    }
    return arena_format(arena, "%s and %s are in %s", class_name(arena, first),
                        class_name(arena, second), module_place(arena, first));
}

const char *class_place_with_parent(Arena *arena, const Class *class) {
    const char *place = class_place(arena, class);
    Object *loader = handle_get(class->loader->object);
    const char *builtin = "jdk/internal/loader/ClassLoaders$";
    if (!loader || starts_with(object_class(loader)->name->text, builtin)) {
        return place;
    }
    Object *parent = loader_object_parent(loader);
    return arena_format(arena, "%s, parent loader %s", place,
                        loader_name(arena, parent ? &(Loader){.object = &parent} : &boot_loader));
}

void throw_class_cast(Thread *thread, const Class *from, const Class *to) {
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)",
              class_name(&arena, from), class_name(&arena, to), class_places(&arena, from, to));
}
