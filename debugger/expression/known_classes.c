#include "debugger/expression/known_classes.h"

#include <ctype.h>

#include "debugger/mirror/names.h"
#include "debugger/mirror/pool.h"
#include "debugger/symbols/jdk_classes.h"
#include "protocol/expression/call.h"
#include "protocol/jdwp/jdwp.h"

static ClassMirror *read_class_file(const ClassScope *scope, const char *descriptor) {
    if (*descriptor != 'L') {
        return NULL;
    }
    const char *name = type_name(descriptor);
    ClassMirror *class = jdk_class(name);
    return class || !scope->class_path ? class : class_path_class(scope->class_path, name);
}

static UnloadedClass *looked_up(ClassScope *scope, const char *descriptor) {
    VECTOR_EACH (known, &scope->unloaded) {
        if (same_text(known->descriptor, descriptor)) {
            return known;
        }
    }
    return NULL;
}

ClassMirror *scope_find_class(ClassScope *scope, const char *descriptor) {
    if (*descriptor != 'L' && *descriptor != '[') {
        return NULL;
    }
    const UnloadedClass *known = looked_up(scope, descriptor);
    if (known) {
        return known->class;
    }
    ClassMirror *class =
        scope->debuggee ? class_find(scope->debuggee, descriptor, scope->class) : NULL;
    if (!class) {
        class = read_class_file(scope, descriptor);
        SCRATCH_PUSH(&scope->unloaded, (UnloadedClass){descriptor, class});
    }
    return class;
}

ClassMirror *scope_load_class(ClassScope *scope, const char *descriptor) {
    if (!scope->loader) {
        return NULL;
    }
    scope->loader->error = NULL; /* from the last class that was tried */
    ClassMirror *class;
    if (!TRY(class = (ClassMirror *)call_load_class(scope->loader, descriptor))) {
        if (last_failure()->code != JDWP_ERROR_INVALID_THREAD) {
            fail_again(last_failure());
        }
        return NULL;
    }
    UnloadedClass *known = looked_up(scope, descriptor);
    if (known && class) {
        known->class = class;
    }
    return class;
}

ClassMirror *scope_need_class(ClassScope *scope, const char *descriptor) {
    ClassMirror *class = scope_find_class(scope, descriptor);
    class = class ? class : scope_load_class(scope, descriptor);
    scope->misses += !class;
    return class;
}

ClassMirror *scope_with_code(ClassScope *scope, ClassMirror *class) {
    bool has_code =
        !class || !class->debuggee || !debuggee_is_dump(class->debuggee) || TRY(class_pool(class));
    return has_code ? class : read_class_file(scope, class->descriptor);
}

/* A name may hold a $ of its own, so each is tried. */
ClassMirror *scope_outer_class(ClassScope *scope, const ClassMirror *class) {
    ClassMirror *outer = NULL;
    const char *descriptor = class->descriptor;
    for (size_t length = strlen(descriptor); !outer && length > 2; length--) {
        if (descriptor[length] == '$') {
            outer = scope_find_class(scope, scratch_format("%.*s;", (int)length, descriptor));
        }
    }
    /* Every walk outwards ends, whatever the VM answers. */
    return outer && strlen(outer->descriptor) < strlen(descriptor) ? outer : NULL;
}

const SourceFile *scope_source(ClassScope *scope) {
    return scope->sources && scope->class ? sources_find(scope->sources, scope->class_path,
                                                         scope->class)
                                          : NULL;
}

bool class_is_local(const ClassMirror *class) {
    const char *dollar = strrchr(class->name, '$');
    return dollar && isdigit((unsigned char)dollar[1]);
}

static size_t package_length(const char *descriptor) {
    const char *slash = strrchr(descriptor, '/');
    return slash ? (size_t)(slash - descriptor) : 0;
}

bool in_same_package(const char *descriptor, const char *other) {
    size_t length = package_length(descriptor);
    return length == package_length(other) && strncmp(descriptor, other, length) == 0;
}

bool in_same_nest(const char *descriptor, const char *other) {
    size_t length = strcspn(descriptor, "$;");
    return length == strcspn(other, "$;") && strncmp(descriptor, other, length) == 0;
}
