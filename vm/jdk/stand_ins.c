#include "vm/jdk/stand_ins.h"

#include <stdio.h>

#include "vm/core/lookup.h"
#include "vm/core/names.h"
#include "vm/jdk/entry.h"
#include "vm/jit/jit.h"
#include "vm/library/image.h"
#include "vm/link/boot_path.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/options/options.h"
#include "vm/runtime/strings.h"

/* `url` may be NULL, or of any scheme. */
static Bytes read_at_url(const Symbol *url, const char *file) {
    if (!url || !starts_with(url->text, "file:")) {
        return (Bytes){0};
    }
    AUTO_BUFFER Buffer path = {0};
    for (const char *next = url->text + strlen("file:"); *next; next++) {
        char digits[3] = {0};
        bool is_escape = sscanf(next, "%%%2[0-9a-fA-F]", digits) == 1;
        buffer_append_byte(&path, is_escape ? (char)strtol(digits, NULL, 16) : *next);
        next += strlen(digits);
    }
    return path_entry_read(buffer_text(&path), file);
}

static Bytes read_in_module(const Module *module, const char *file) {
    if (!module->location || !starts_with(module->location->text, "jrt:")) {
        return read_at_url(module->location, file);
    }
    AUTO_FREE char *resource = format_string("/%s/%s", module->name->text, file);
    return image_open_for_replay() ? image_find(resource) : (Bytes){0};
}

static Bytes read_on_class_path(const char *file) {
    const char *paths = options_property("java.class.path");
    const char *folder = options_property("user.dir");
    AUTO_FREE char *copy = strdup(paths ? paths : "");
    Bytes found = {0};
    for (char *rest = copy, *path; !found.data && (path = strsep(&rest, ":"));) {
        AUTO_FREE char *whole = format_string("%s/%s", *path != '/' && folder ? folder : ".", path);
        found = path_entry_read(*path == '/' ? path : whole, file);
    }
    return found;
}

/* Where its other classes came from stands for a loader's own path, and a manifest's. */
static Bytes read_beside_others(const Loader *loader, const char *file) {
    Table tried = {0};
    Bytes found = {0};
    VECTOR_EACH (class, &loader->defined) {
        const Symbol *source = (*class)->source;
        if (!found.data && source && !table_get(&tried, (uintptr_t)source)) {
            table_put(&tried, (uintptr_t)source, *class);
            found = read_at_url(source, file);
        }
    }
    table_free(&tried);
    return found;
}

/* Gives null if there is no such class. */
static Value find_and_define(Thread *thread, Object *loader_object, const Object *dotted) {
    Loader *loader = loader_of(loader_object);
    AUTO_SYMBOL Symbol *name = internal_name_of(dotted);
    AUTO_FREE char *file = format_string("%s.class", name->text);
    const Module *module = package_for_class(loader, name)->module;
    Bytes bytes = module->name ? read_in_module(module, file) : (Bytes){0};
    if (!module->name && loader_object == handle_get(system_class_loader)) {
        bytes = read_on_class_path(file);
    }
    if (!module->name && !bytes.data) {
        bytes = read_beside_others(loader, file);
    }
    Class *class =
        bytes.data
            ? loader_define(thread, &(Definition){.loader = loader, .name = name, .file = bytes})
            : NULL;
    return (Value){.object = class ? class_mirror(class) : NULL};
}

static Value find_in_module(Thread *thread, Value *slots) {
    return find_and_define(thread, slots[0].object, slots[2].object);
}

static Value find_on_class_path(Thread *thread, Value *slots) {
    return find_and_define(thread, slots[0].object, slots[1].object);
}

static Value find_or_throw(Thread *thread, Value *slots) {
    Value found = find_on_class_path(thread, slots);
    if (!found.object && !thread->exception) {
        AUTO_FREE char *name = string_text(slots[1].object);
        throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    }
    return found;
}

static const struct {
    const char *class_name;
    const char *name;
    const char *descriptor;
    Builtin builtin;
} stand_ins[] = {
    {"jdk/internal/loader/BuiltinClassLoader", "findClassInModuleOrNull",
     "(Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;Ljava/lang/String;)Ljava/lang/Class;",
     find_in_module},
    {"jdk/internal/loader/BuiltinClassLoader", "findClassOnClassPathOrNull",
     "(Ljava/lang/String;)Ljava/lang/Class;", find_on_class_path},
    {"java/net/URLClassLoader", "findClass", "(Ljava/lang/String;)Ljava/lang/Class;",
     find_or_throw},
};

void stand_ins_install(Thread *thread) {
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++) {
        Class *class = loader_find(&boot_loader, symbol_of(stand_ins[i].class_name));
        Method *method = class ? class_declared_method(class, symbol_of(stand_ins[i].name),
                                                       symbol_of(stand_ins[i].descriptor))
                               : NULL;
        if (method) {
            method->builtin = stand_ins[i].builtin;
            jit_invalidate_body(method->body);
            jit_commit_invalidations(thread);
            method->entry = ENTRY_BUILTIN;
        }
    }
}
