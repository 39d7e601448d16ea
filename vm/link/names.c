#include "vm/link/names.h"

#include <string.h>

#include "vm/jdk/known.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/runtime/strings.h"

const char *dotted_name(Arena *arena, const char *internal_name) {
    char *name = arena_string(arena, internal_name, strlen(internal_name));
    /* Only a hidden class has a dot in its internal name. */
    for (char *next = name; *next; next++) {
        *next = *next == '/' ? '.' : *next == '.' ? '/' : *next;
    }
    return name;
}

const char *class_name(Arena *arena, const Class *class) {
    return dotted_name(arena, class->name->text);
}

const char *signature_name(Arena *arena, const Class *holder, const Symbol *name,
                           const Symbol *descriptor) {
    AUTO_BUFFER Buffer text = {0};
    descriptor_append_name(&text, descriptor_result(descriptor->text));
    buffer_format(&text, " %s%s%s(", holder ? class_name(arena, holder) : "", holder ? "." : "",
                  name->text);
    descriptor_append_parameters(&text, descriptor->text, ", ");
    return arena_format(arena, "%s)", text.bytes);
}

const char *method_name(Arena *arena, const Method *method) {
    return signature_name(arena, method->holder, method->name, method->descriptor);
}

const char *loader_name(Arena *arena, const Loader *loader) {
    const Object *object = handle_get(loader->object);
    if (!object) {
        return "'bootstrap'";
    }
    AUTO_FREE char *name = string_text(object_get(object, offsets.ClassLoader_nameAndId));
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

void class_append_descriptor(Buffer *out, const Class *class) {
    if (class_is_primitive(class)) {
        buffer_append_byte(out, type_info[class->type].letter);
    } else {
        buffer_format(out, class_is_array(class) ? "%s" : "L%s;", class->name->text);
    }
}

const char *class_sort(const Class *class) {
    if (class_is_interface(class)) {
        return "interface";
    }
    return class->access & ACC_ABSTRACT ? "abstract class" : "class";
}

const char *class_place_with_parent(Arena *arena, const Class *class) {
    const char *place = class_place(arena, class);
    Object *loader = handle_get(class->loader->object);
    const char *builtin = "jdk/internal/loader/ClassLoaders$";
    if (!loader || starts_with(object_class(loader)->name->text, builtin)) {
        return place;
    }
    Object *parent = object_get(loader, offsets.ClassLoader_parent);
    return arena_format(arena, "%s, parent loader %s", place,
                        loader_name(arena, parent ? &(Loader){.object = &parent} : &boot_loader));
}
