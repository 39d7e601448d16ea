/* Deriving a class from its class file (JVMS 5.3.5). */
#include "vm/link/define.h"

#include <inttypes.h>
#include <string.h>

#include "vm/classfile/parser.h"
#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/heap/metaspace.h"
#include "vm/host/memory.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/access.h"
#include "vm/link/hooks.h"
#include "vm/link/layout.h"
#include "vm/link/link.h"
#include "vm/link/module.h"
#include "vm/link/package_access.h"
#include "vm/link/whereabouts.h"
#include "vm/options/log.h"
#include "vm/options/options.h"
#include "vm/options/run_mode.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/threads/counters.h"

/* The classes whose supertypes this thread is loading, innermost first. */
typedef struct Deriving {
    const Class *class;
    const struct Deriving *outer;
} Deriving;

static bool is_accessor_loader(Loader *loader) {
    return loader_effective(loader) != loader;
}

static bool parse(Thread *thread, Class *class, const Definition *definition, Bytes file) {
    bool accessor = is_accessor_loader(class->loader);
    ParseOptions parse_options = {
        .name = definition->name ? definition->name->text : NULL,
        .trusted = class->loader == &boot_loader && !options.verify_boot_classes,
        .privileged = definition->privileged || loader_is_privileged(class->loader),
        .lax_names = accessor || (definition->hidden && definition->privileged),
        .mortal =
            (definition->hidden && !definition->strong) || !loader_is_permanent(class->loader),
        .preview = options.enable_preview,
    };
    class->trusted = parse_options.trusted || accessor || !options.verify_classes;
    ParseFailure failure = {0};
    if (!class_parse(class, file, &parse_options, &failure)) {
        throw_new(thread, failure.error_class, "%s", failure.message);
        free(failure.message);
        return false;
    }
    return true;
}

static bool check_name(Thread *thread, const Class *class, const Definition *definition) {
    const char *name = class->name->text;
    if (definition->name && definition->name != class->name && !definition->hidden) {
        throw_new(thread, "java/lang/NoClassDefFoundError", "%s (wrong name: %s)",
                  definition->name->text, name);
        return false;
    }
    if (starts_with(name, "java/") && !loader_is_privileged(class->loader)) {
        AUTO_RELEASE Arena arena = {0};
        throw_new(
            thread, "java/lang/SecurityException", "Prohibited package name: %s",
            dotted_name(&arena, arena_string(&arena, name, (size_t)(strrchr(name, '/') - name))));
        return false;
    }
    return true;
}

/* An address, as in HotSpot; but a replay's would differ. */
static uint64_t hidden_suffix(const Class *class) {
    static _Atomic uint64_t count;
    return is_deterministic() ? ++count : (uintptr_t) class;
}

static void hide(Class *class, const Definition *definition) {
    const Symbol *base = definition->name ? definition->name : class->name;
    AUTO_FREE char *name = format_string("%s.0x%016" PRIx64, base->text, hidden_suffix(class));
    class->name = symbol_borrow(name, strlen(name));
    class->hidden = true;
    class->weakly_held = !definition->strong;
    class->nest_host = definition->nest_host;
    for (unsigned i = 0; i < class->method_count; i++) {
        class->methods[i]->traits |= TRAIT_HIDDEN;
    }
}

static Class *load_supertype(Thread *thread, Class *class, Handle domain, unsigned index) {
    Symbol *name = pool_name(class->pool, index);
    for (const Deriving *entry = thread->deriving; entry; entry = entry->outer) {
        if (entry->class->name == name && entry->class->loader == class->loader) {
            throw_new(thread, "java/lang/ClassCircularityError", "%s", name->text);
            return NULL;
        }
    }
    Class *super =
        thread_check_native_stack(thread) ? loader_load(thread, class->loader, name) : NULL;
    return super && package_access_check_domain(thread, domain, class->loader, super) ? super
                                                                                      : NULL;
}

static bool load_supertypes(Thread *thread, Class *class, Handle domain) {
    Deriving entry = {class, thread->deriving};
    thread->deriving = &entry;
    class->interfaces = ARENA_ARRAY(&class->arena, Class *, class->interface_count);
    for (unsigned i = 0; i < class->interface_count && !thread->exception; i++) {
        class->interfaces[i] = load_supertype(thread, class, domain, class->interface_indexes[i]);
    }
    if (class->super_index && !thread->exception) {
        class->super = load_supertype(thread, class, domain, class->super_index);
    }
    thread->deriving = entry.outer;
    return !thread->exception;
}

bool class_create_mirror(Thread *thread, Class *class) {
    births_give_ordinal(class);
    layout_statics(class);
    Object *mirror = heap_new_mirror(thread, class);
    if (!mirror) {
        return false;
    }
    mirror_describe(mirror, handle_get(class->loader->object),
                    handle_get(class_module(class)->object),
                    class->component ? class_mirror(class->component) : NULL);
    class->mirror = heap_new_class_root(class, mirror);
    if (mirror_declares_details()) {
        mirror_set_details(mirror, class_modifiers(class), class_is_primitive(class));
    }
    return true;
}

static bool derive(Thread *thread, Class *class, const Definition *definition, Bytes file) {
    class->loader = definition->loader;
    class->type = TYPE_REFERENCE;
    if (!parse(thread, class, definition, file) || !check_name(thread, class, definition)) {
        return false;
    }
    class->package =
        package_for_class(class->loader, definition->name ? definition->name : class->name);
    class->pool->resolved[class->pool->this_class] = class;
    if (definition->hidden) {
        hide(class, definition);
    }
    if (!load_supertypes(thread, class, definition->protection_domain)) {
        return false;
    }
    class->magic = class->super && (class->super->magic || class->super == known.MagicAccessorImpl);
    class->magic &= class->loader == &boot_loader || is_accessor_loader(class->loader);
    if (class->loader != &boot_loader && !access_check_supertypes(thread, class)) {
        return false;
    }
    layout_supertypes(class);
    layout_instances(class);
    class->state = CLASS_LOADED;
    /* The first few classes wait for java.lang.Class itself. */
    if (known.Class) {
        if (!class_create_mirror(thread, class)) {
            return false;
        }
        mirror_set_protection_domain(class_mirror(class),
                                     handle_get(definition->protection_domain));
        mirror_set_class_data(class_mirror(class), handle_get(definition->class_data));
    }
    metaspace_charge(class);
    return true;
}

static void throw_duplicate(Thread *thread, const Class *class, const Class *earlier) {
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/LinkageError",
              "loader %s attempted duplicate %s definition for %s. (%s)",
              loader_name(&arena, class->loader), class_sort(class), class_name(&arena, class),
              class_place_with_parent(&arena, earlier));
}

/* Threads may race to load one boot class; all get the first one's. */
static Class *publish(Thread *thread, Class *class, const Definition *definition) {
    if (class->hidden) {
        mutex_lock(&loaders_lock);
        loader_register(class);
        mutex_unlock(&loaders_lock);
        return class;
    }
    Class *recorded = loader_record(thread, class->loader, class, true);
    if (recorded && recorded != class && (class->loader->object || !definition->permanent)) {
        throw_duplicate(thread, class, recorded);
        return NULL;
    }
    return recorded;
}

static void print_loaded(const Class *class, const Definition *definition) {
    AUTO_RELEASE Arena arena = {0};
    const char *source = definition->source ? definition->source
                         : definition->permanent
                             ? arena_format(&arena, "jrt:/%s", class_module(class)->name->text)
                             : "__JVM_DefineClass__";
    log_print(&class_log, "class,load", "%s source: %s", class_name(&arena, class), source);
}

static void announce(Thread *thread, Class *class, const Definition *definition) {
    counters.classes_loaded++;
    counters.class_file_bytes += definition->file.length;
    if (class_log.enabled) {
        print_loaded(class, definition);
    }
    if (is_replaying()) {
        agents_keep_class(class);
    }
    if (class->overridden_by_agent) {
        agents_on_defined(thread, class, definition->file);
    }
    if (class->loader->object && !class->hidden) {
        call_library(thread, UPCALL_ADD_CLASS, class->loader->object, class->mirror);
    }
}

static Class *define_file(Thread *thread, const Definition *definition, Bytes file) {
    HANDLE_SCOPE(thread);
    Class *class = metaspace_new_class(thread, file.length);
    if (!class) {
        return NULL;
    }
    class->arena.source = definition->permanent ? memory_take_permanent : NULL;
    class->source = births_are_kept() && definition->source ? symbol_of(definition->source) : NULL;
    class->overridden_by_agent = file.data != definition->file.data;
    if (!definition->permanent || class->overridden_by_agent) {
        file.data = arena_copy(&class->arena, file.data, file.length);
    }
    Class *published =
        derive(thread, class, definition, file) ? publish(thread, class, definition) : NULL;
    if (published != class) {
        metaspace_free_class(class);
        return published;
    }
    /* Nothing else holds a hidden class yet. */
    handle_new(thread, handle_get(class->mirror));
    announce(thread, class, definition);
    return thread->exception ? NULL : class;
}

Class *loader_define(Thread *thread, const Definition *definition) {
    Handle locked = definition->hidden ? NULL : loader_lock(thread, definition->loader);
    Bytes transformed = definition->hidden
                            ? (Bytes){0}
                            : agents_transform(thread, definition->loader, definition->name,
                                               definition->protection_domain, definition->file);
    Class *class =
        define_file(thread, definition, transformed.data ? transformed : definition->file);
    free((void *)transformed.data);
    loader_unlock(thread, locked);
    return class;
}
