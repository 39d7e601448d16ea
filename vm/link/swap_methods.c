#include "vm/link/swap_methods.h"

#include <string.h>

#include "vm/heap/metaspace.h"
#include "vm/link/fingerprint.h"
#include "vm/link/hooks.h"
#include "vm/link/lambda_match.h"
#include "vm/link/link.h"

typedef struct Installation {
    Class *class;
    const Class *version;
    MethodChanges *changes;
    Method *
        *predecessors; /* by the version's index: the class's method that it replaces, or NULL */
    bool *is_replaced; /* by the class's index */
    Table new_names;   /* for relink_lambdas */
} Installation;

/* A method that was removed is the same one when it comes back. */
static void pair_by_name(const Swap *swap, Method **predecessors) {
    for (unsigned i = 0; i < swap->class->method_count; i++) {
        Method *old = swap->class->methods[i];
        const Method *new = class_declared_method(&swap->version, old->name, old->descriptor);
        if (new &&new->access == old->access && (swap->keeps_names || !method_is_lambda(old))) {
            predecessors[new->index] = old;
        }
    }
}

static void note_change(const Installation *work, const Method *method) {
    if (method_is_lambda(method)) {
        return;
    }
    MethodChanges *changes = work->changes;
    table_put(&changes->names, (uintptr_t)method->name, method->name);
    table_put(&changes->holders, (uintptr_t)work->class, work->class);
    changes->affect_inheritors |= !(method->access & ACC_PRIVATE) && method->name->text[0] != '<';
}

static void rename_lambda(Installation *work, Method *method, const char *text) {
    if (!same_text(method->name->text, text)) {
        Symbol *name = symbol_of(text);
        table_put(&work->new_names, (uintptr_t)symbol_of(method->name->text), name);
        method->name = name;
        work->class->method_table = NULL;
    }
}

static void replace(Installation *work, Method *method, Method *new) {
    rename_lambda(work, method, new->name->text);
    if (method->presence == METHOD_REMOVED) {
        note_change(work, method);
        method->entry = ENTRY_UNPREPARED;
    }
    method->presence = METHOD_CURRENT;
    method->attributes = new->attributes;
    method->descriptor_index = new->descriptor_index;
    method->traits = new->traits;
    if (new->body) {
        jit_invalidate_body(method->body);
        new->body->method = method;
        new->body->previous = method->body;
        method->body = new->body;
        method->entry = ENTRY_UNPREPARED;
    }
}

/* Its name is freed for another lambda, and its objects go on calling it. */
static void retain(Installation *work, Method *method) {
    AUTO_FREE char *name = format_string("%s$obsolete%u", method->name->text, method->index);
    rename_lambda(work, method, name);
    method->presence = METHOD_RETAINED;
}

static void remove_method(Installation *work, Method *method) {
    if (method->body) {
        jit_invalidate_body(method->body);
    }
    note_change(work, method);
    method->presence = METHOD_REMOVED;
    method->entry = ENTRY_REMOVED;
    method->table_index = NOT_IN_TABLE;
    work->class->method_table = NULL;
}

/* It outlives the version that brought it, and so do its name and descriptor. */
static Method *lasting_copy(Class *class, const Method *parsed, size_t index) {
    Method *method = memcpy(METASPACE_ARRAY(class, Method, 1), parsed, sizeof *method);
    method->holder = class;
    method->name = symbol_of(parsed->name->text);
    method->descriptor = symbol_of(parsed->descriptor->text);
    method->index = (uint16_t)index;
    method->table_index = NOT_IN_TABLE;
    if (method->body) {
        method->body->method = method;
    }
    return method;
}

/* The old array stays as it was, for a thread that has stopped part of the way through it. */
static void append_new_methods(const Installation *work, size_t added) {
    Class *class = work->class;
    size_t count = class->method_count;
    Method **methods = METASPACE_ARRAY(class, Method *, count + added);
    memcpy(methods, class->methods, count * sizeof *methods);
    for (unsigned i = 0; i < work->version->method_count; i++) {
        if (!work->predecessors[i]) {
            methods[count] = lasting_copy(class, work->version->methods[i], count);
            note_change(work, methods[count++]);
        }
    }
    class->methods = methods;
    class->method_count = (uint16_t)count;
    class->method_table = NULL;
}

/* Returns how many of the version's methods are new. */
static size_t replace_paired_methods(Installation *work) {
    size_t unpaired = 0;
    for (unsigned i = 0; i < work->version->method_count; i++) {
        Method *old = work->predecessors[i];
        if (old) {
            work->is_replaced[old->index] = true;
            replace(work, old, work->version->methods[i]);
        } else {
            unpaired++;
        }
    }
    return unpaired;
}

static void drop_unpaired_methods(Installation *work) {
    for (unsigned i = 0; i < work->class->method_count; i++) {
        Method *method = work->class->methods[i];
        if (work->is_replaced[i] || !method_is_current(method)) {
            continue;
        }
        if (method_is_lambda(method)) {
            retain(work, method);
        } else {
            remove_method(work, method);
        }
    }
}

void swap_install_methods(const Swap *swap, MethodChanges *changes) {
    AUTO_RELEASE Arena arena = {0};
    Installation work = {
        .class = swap->class,
        .version = &swap->version,
        .changes = changes,
        .predecessors = ARENA_ARRAY(&arena, Method *, swap->version.method_count),
        .is_replaced = ARENA_ARRAY(&arena, bool, swap->class->method_count),
    };
    pair_by_name(swap, work.predecessors);
    if (!swap->keeps_names) {
        lambdas_match(work.class, work.version, work.predecessors);
    }
    size_t added = replace_paired_methods(&work);
    drop_unpaired_methods(&work);
    if (added) {
        append_new_methods(&work, added);
    }
    if (work.new_names.count) {
        relink_lambdas(work.class, &work.new_names);
    }
    table_free(&work.new_names);
}
