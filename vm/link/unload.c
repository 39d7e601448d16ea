#include "vm/link/unload.h"

#include "vm/core/names.h"
#include "vm/heap/hooks.h"
#include "vm/heap/metaspace.h"
#include "vm/link/constraints.h"
#include "vm/link/hooks.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/options/log.h"

uint64_t unloaded_class_count;

static void take_dead_classes(Loader *loader, ClassList *dead) {
    size_t kept = 0;
    VECTOR_EACH (class, &loader->defined) {
        if ((*class)->marked) {
            loader->defined.items[kept++] = *class;
        } else {
            VECTOR_PUSH(dead, *class);
        }
    }
    loader->defined.count = kept;
}

static void clean_profiles(const Class *class) {
    for (unsigned index = 0; index < class->method_count; index++) {
        for (Body *body = class->methods[index]->body; body; body = body->previous) {
            profile_forget_dead_classes(body);
        }
    }
}

static void forget_class(Class *class) {
    if (class_log.enabled) {
        AUTO_RELEASE Arena arena = {0};
        log_print(&class_log, "class,unload", "unloading class %s", class_name(&arena, class));
    }
    debug_on_class_unloaded(class);
    jit_on_class_unloaded(class);
    agents_forget_class(class);
    unloaded_class_count += !class_is_array(class);
}

static bool any_loader_is_dead(void) {
    const Loader *loader = &boot_loader;
    while (loader && !loader_is_dead(loader)) {
        loader = loader->next;
    }
    return loader;
}

static void free_dead_loaders(void) {
    for (Loader **link = &boot_loader.next; *link;) {
        Loader *loader = *link;
        if (!loader_is_dead(loader)) {
            link = &loader->next;
            continue;
        }
        *link = loader->next;
        heap_delete_root(loader->object);
        table_free(&loader->classes);
        table_free(&loader->packages);
        table_free(&loader->package_grants);
        VECTOR_FREE(&loader->defined);
        free(loader);
    }
}

void unload_unmarked_classes(void) {
    ClassList dead = {0};
    for (Loader *loader = &boot_loader; loader; loader = loader->next) {
        take_dead_classes(loader, &dead);
    }
    for (Loader *loader = &boot_loader; loader && dead.count; loader = loader->next) {
        VECTOR_EACH (class, &loader->defined) {
            clean_profiles(*class);
        }
    }
    /* Dead classes point to each other, so all are forgotten before any is freed. */
    VECTOR_EACH (class, &dead) {
        forget_class(*class);
    }
    if (dead.count || any_loader_is_dead()) {
        constraints_forget_dead();
        modules_free_dead();
        free_dead_loaders();
    }
    VECTOR_EACH (class, &dead) {
        metaspace_free_class(*class);
    }
    VECTOR_FREE(&dead);
}
