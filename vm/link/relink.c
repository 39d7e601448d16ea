#include "vm/link/relink.h"

#include "vm/link/hooks.h"
#include "vm/link/layout.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/resolve.h"

_Atomic unsigned lambda_renamings;

static bool is_method_entry(const ConstantPool *pool, unsigned index) {
    ConstantTag tag = pool_tag(pool, index);
    return tag == CONSTANT_METHOD || tag == CONSTANT_INTERFACE_METHOD;
}

/* After entries of the class's pools have been cleared. */
static void unresolve_code(const Class *class) {
    for (unsigned i = 0; i < class->method_count; i++) {
        for (Body *body = class->methods[i]->body; body; body = body->previous) {
            if (code_unresolve(body)) {
                jit_invalidate_body(body);
            }
        }
    }
}

/* ---- Added and removed methods ---- */

static bool clear_calls(ConstantPool *pool, const Table *names) {
    bool has_cleared = false;
    for (unsigned index = 1; index < pool->count; index++) {
        const Method *method = is_method_entry(pool, index) ? pool_resolved(pool, index) : NULL;
        if (method && table_get(names, (uintptr_t)method->name) && !method_is_polymorphic(method)) {
            pool->resolved[index] = NULL;
            has_cleared = true;
        }
    }
    return has_cleared;
}

/* A name may now mean a method that is nearer, or farther, or none. */
static void unresolve_calls(const Class *class, const Table *names) {
    bool has_cleared = false;
    for (ConstantPool *pool = class->pool; pool; pool = pool->previous) {
        has_cleared |= clear_calls(pool, names);
    }
    if (has_cleared) {
        unresolve_code(class);
    }
}

static bool inherits_from_any(Class *class, const Table *holders) {
    TABLE_EACH (entry, holders) {
        if (class_is_subtype(class, entry->value)) {
            return true;
        }
    }
    return false;
}

static size_t depth_of(const Class *class) {
    size_t depth = 0;
    for (; class; class = class->super) {
        depth++;
    }
    return depth;
}

static int compare_depths(const void *first, const void *second) {
    size_t a = depth_of(*(Class *const *)first);
    size_t b = depth_of(*(Class *const *)second);
    return (a > b) - (a < b);
}

static void rebuild_tables(Thread *thread, Arena *arena, const ClassList *classes,
                           const Table *holders) {
    ClassList stale = {0};
    VECTOR_EACH (class, classes) {
        if ((*class)->vtable && inherits_from_any(*class, holders)) {
            VECTOR_PUSH_IN(arena, &stale, *class);
        }
    }
    qsort(stale.items, stale.count, sizeof *stale.items, compare_depths);
    VECTOR_EACH (class, &stale) {
        layout_dispatch_tables(*class);
        jit_on_class_linked(thread, *class);
    }
}

/* Compiled code has places in the tables built into it, and so may a compilation under way. */
static void discard_compiled_code(Thread *thread, const ClassList *classes) {
    jit_invalidate_everything();
    jit_commit_invalidations(thread);
    VECTOR_EACH (class, classes) {
        for (unsigned i = 0; i < (*class)->method_count; i++) {
            for (Body *body = (*class)->methods[i]->body; body; body = body->previous) {
                if (body->compilations) {
                    jit_invalidate_body(body);
                }
            }
        }
    }
}

void relink_methods(Thread *thread, MethodChanges *changes) {
    if (!changes->names.count) {
        return;
    }
    AUTO_RELEASE Arena arena = {0};
    ClassList classes = loaders_list_classes(&arena);
    if (changes->affect_inheritors) {
        discard_compiled_code(thread, &classes);
        rebuild_tables(thread, &arena, &classes, &changes->holders);
    }
    VECTOR_EACH (class, &classes) {
        unresolve_calls(*class, &changes->names);
    }
    table_free(&changes->names);
    table_free(&changes->holders);
}

/* ---- Finalizers ---- */

void relink_finalizer(Thread *thread, Class *swapped) {
    if (swapped->finalizable == layout_needs_finalization(swapped)) {
        return;
    }
    AUTO_RELEASE Arena arena = {0};
    ClassList classes = loaders_list_classes(&arena);
    discard_compiled_code(thread, &classes);
    qsort(classes.items, classes.count, sizeof *classes.items, compare_depths);
    VECTOR_EACH (class, &classes) {
        if (!class_is_array(*class) && class_is_subtype(*class, swapped)) {
            (*class)->finalizable = layout_needs_finalization(*class);
        }
    }
}

/* ---- Renamed lambdas ---- */

/* Changes what UTF-8 entries stand for; the class file's bytes stay. Returns those entries. */
static Table rename_entries(ConstantPool *pool, const Class *holder, const Table *new_names) {
    Table renamed = {0};
    for (unsigned index = 1; index < pool->count; index++) {
        if (!is_method_entry(pool, index) ||
            pool_name(pool, pool_operand(pool, index, 0)) != holder->name) {
            continue;
        }
        unsigned name_index = pool_operand(pool, pool_operand(pool, index, 1), 0);
        Symbol *name = table_get(new_names, (uintptr_t)pool_symbol(pool, name_index));
        if (name && !table_get(&renamed, name_index)) {
            table_put(&renamed, name_index, name);
            symbol_release(atomic_exchange(&pool->resolved[name_index], name));
        }
    }
    return renamed;
}

/* The entry whose text a string or a method handle has copied into an object; else 0. The library
   generates a lambda's class from the handle's name, and serializes the lambda by the string. */
static unsigned copied_entry(const ConstantPool *pool, unsigned index) {
    switch (pool_tag(pool, index)) {
    case CONSTANT_STRING:
        return pool_operand(pool, index, 0);
    case CONSTANT_METHOD_HANDLE:
        return pool_operand(pool, pool_operand(pool, pool_handle(pool, index).member, 1), 0);
    default:
        return 0;
    }
}

static bool rename_in_pool(ConstantPool *pool, const Class *holder, const Table *new_names) {
    Table renamed = rename_entries(pool, holder, new_names);
    bool has_renamed = renamed.count;
    for (unsigned index = 1; index < pool->count && has_renamed; index++) {
        unsigned entry = copied_entry(pool, index);
        if (entry && table_get(&renamed, entry)) {
            pool->resolved[index] = NULL;
        }
    }
    table_free(&renamed);
    return has_renamed;
}

void relink_lambdas(Class *class, const Table *new_names) {
    lambda_renamings++;
    for (ConstantPool *pool = class->pool; pool; pool = pool->previous) {
        rename_in_pool(pool, class, new_names);
    }
    VECTOR_EACH (each, &class->loader->defined) {
        Class *other = *each;
        if (other->hidden && other->pool && rename_in_pool(other->pool, class, new_names)) {
            unresolve_code(other);
        }
    }
}
