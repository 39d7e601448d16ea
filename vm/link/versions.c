#include "vm/link/versions.h"

#include "vm/heap/metaspace.h"
#include "vm/heap/roots.h"
#include "vm/link/hooks.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/walker.h"

typedef struct VersionRoot {
    struct VersionRoot *next;
    Handle root;
} VersionRoot;

_Atomic unsigned version_keepers;

/* Numbers the searches for versions in use. */
static uint32_t search;

Handle version_new_root(ConstantPool *pool, Object *object) {
    Handle root = heap_new_class_root(pool->holder, object);
    if (pool->redefinition) {
        VersionRoot *entry = VERSION_ARRAY(pool, VersionRoot, 1);
        entry->root = root;
        entry->next = atomic_exchange(&pool->roots, entry);
    }
    return root;
}

static void keep_body(const Body *body) {
    body_pool(body)->found_in_search = search;
}

static bool is_unused(const ConstantPool *pool) {
    return pool->redefinition && pool->found_in_search != search;
}

static void keep_running(void) {
    EACH_THREAD (thread) {
        EACH_FRAME (frame, thread) {
            if (frame.body) {
                keep_body(frame.body);
            }
        }
    }
}

/* A lambda's method stays in the last version that had it. */
static void keep_current(const Class *class) {
    class->pool->found_in_search = search;
    for (unsigned i = 0; i < class->method_count; i++) {
        class->methods[i]->attributes.pool->found_in_search = search;
    }
}

/* A frame that ran on in a replaced body may have had its loops compiled again. */
static void discard_code(const Class *class) {
    for (unsigned i = 0; i < class->method_count; i++) {
        for (Body *body = class->methods[i]->body; body; body = body->previous) {
            if (body->compilations && is_unused(body_pool(body))) {
                jit_invalidate_body(body);
            }
        }
    }
}

static void unlink_unused_bodies(Method *method) {
    for (Body **link = &method->body; *link;) {
        if (is_unused(body_pool(*link))) {
            *link = (*link)->previous;
        } else {
            link = &(*link)->previous;
        }
    }
}

static void free_unused(Class *class) {
    for (unsigned i = 0; i < class->method_count; i++) {
        unlink_unused_bodies(class->methods[i]);
    }
    for (ConstantPool **link = &class->pool; *link;) {
        ConstantPool *pool = *link;
        if (!is_unused(pool)) {
            link = &pool->previous;
            continue;
        }
        *link = pool->previous;
        debug_on_version_freed(pool);
        for (const VersionRoot *entry = pool->roots; entry; entry = entry->next) {
            roots_free_one(class, entry->root);
        }
        metaspace_free_version(pool);
    }
}

void versions_free_replaced(Thread *thread, Class *const *classes, size_t count) {
    if (version_keepers) {
        return;
    }
    search++;
    keep_running();
    frozen_frames_visit_bodies(keep_body);
    for (size_t i = 0; i < count; i++) {
        keep_current(classes[i]);
        discard_code(classes[i]);
    }
    jit_commit_invalidations(thread);
    if (jit_visit_bodies(keep_body)) {
        for (size_t i = 0; i < count; i++) {
            free_unused(classes[i]);
        }
    }
}
