#include "debugger/expression/class_names.h"

#include <ctype.h>

#include "debugger/mirror/pool.h"
#include "debugger/support/words.h"
#include "protocol/expression/call.h"
#include "protocol/jdwp/jdwp.h"

ClassMirror *scope_find_class(const ClassScope *scope, const char *descriptor) {
    if (!scope->debuggee || (*descriptor != 'L' && *descriptor != '[')) {
        return NULL;
    }
    return class_find(scope->debuggee, descriptor, scope->class);
}

ClassMirror *scope_outer_class(const ClassScope *scope, const ClassMirror *class) {
    ClassMirror *outer = NULL;
    char *descriptor = scratch_text(class->descriptor);
    for (char *dollar; !outer && (dollar = strrchr(descriptor, '$'));) {
        memcpy(dollar, ";", 2);
        outer = scope_find_class(scope, descriptor);
    }
    return outer;
}

/* Empty for an array or a primitive type, so that what is built on it is still a class's name. */
static const char *internal_name(const char *descriptor) {
    return *descriptor == 'L' ? scratch_copy(descriptor + 1, strlen(descriptor) - 2) : "";
}

static const char *nested_descriptor(const char *outer, const char *name) {
    return scratch_format("L%s$%s;", internal_name(outer), name);
}

/* Whether the class is `name` in some package, or in some class, or local to some method. */
static bool has_simple_name(const char *descriptor, const char *name) {
    if (!ends_with(descriptor, scratch_format("%s;", name))) {
        return false;
    }
    const char *before = descriptor + strlen(descriptor) - strlen(name) - 2;
    if (before <= descriptor || *before == '/') {
        return before >= descriptor;
    }
    while (isdigit((unsigned char)*before)) {
        before--;
    }
    return *before == '$';
}

/* The classes of that name which the class file names, also within descriptors. */
static void add_mentions(ClassMirror *class, const char *name, WordList *found) {
    const ConstantPool *pool = NULL;
    if (!class || !TRY(pool = class_pool(class))) {
        return;
    }
    for (uint32_t i = 1; i < pool->count; i++) {
        const PoolEntry *entry = &pool->entries[i];
        const char *text = entry->tag == CONSTANT_CLASS  ? pool_class_descriptor(pool, i)
                           : entry->tag == CONSTANT_UTF8 ? entry->text
                                                         : "";
        const char *end;
        for (text = strstr(text, name) && strchr("([L", *text) ? text : "";
             (text = strchr(text, 'L')) && *(end = text + strcspn(text, ";< ")); text = end) {
            const char *descriptor = scratch_format("%.*s;", (int)(end - text), text);
            if (*end != ' ' && has_simple_name(descriptor, name)) {
                SCRATCH_PUSH(found, descriptor);
            }
        }
    }
}

/* Whether it is loaded, or `witness` mentions it. */
static bool exists(const ClassScope *scope, ClassMirror *witness, const char *descriptor) {
    if (scope_find_class(scope, descriptor)) {
        return true;
    }
    WordList mentions = {0};
    const char *name = after_last(descriptor + 1, '/');
    add_mentions(witness, scratch_copy(name, strlen(name) - 1), &mentions);
    return words_contain(mentions, descriptor);
}

static bool loads(const ClassScope *scope, const char *descriptor) {
    if (!scope->loader) {
        return false;
    }
    scope->loader->error = NULL; /* from the last class that was tried */
    bool is_loaded;
    bool could_ask = TRY(is_loaded = call_load_class(scope->loader, descriptor));
    if (!could_ask && last_failure()->code != JDWP_ERROR_INVALID_THREAD) {
        fail_again(last_failure());
    }
    return could_ask && is_loaded;
}

/* Member classes are inherited. */
static const char *find_member_class(const ClassScope *scope, ClassMirror *class,
                                     const char *name) {
    if (!class) {
        return NULL;
    }
    const char *descriptor = nested_descriptor(class->descriptor, name);
    if (exists(scope, class, descriptor)) {
        return descriptor;
    }
    descriptor = find_member_class(scope, class_super(class), name);
    ClassList interfaces = class_interfaces(class);
    for (size_t i = 0; !descriptor && i < interfaces.count; i++) {
        descriptor = find_member_class(scope, interfaces.items[i], name);
    }
    return descriptor;
}

const char *resolve_nested_class(const ClassScope *scope, const char *outer, const char *name) {
    const char *member = find_member_class(scope, scope_find_class(scope, outer), name);
    const char *descriptor = nested_descriptor(outer, name);
    return member                                                                ? member
           : exists(scope, scope->class, descriptor) || loads(scope, descriptor) ? descriptor
                                                                                 : NULL;
}

const char *resolve_package_member(const ClassScope *scope, const char *package, const char *name) {
    const char *descriptor = scratch_format("L%s/%s;", with_replaced(package, '.', '/'), name);
    /* Where nothing may be loaded yet, the evaluator will load it when the time comes. */
    bool is_presumed = !scope->loader && scope->debuggee && strchr(package, '.');
    return exists(scope, scope->class, descriptor) ||
                   (isupper((unsigned char)*name) && (is_presumed || loads(scope, descriptor)))
               ? descriptor
               : NULL;
}

static const char *the_only_one(WordList descriptors, const char *name, const char *at) {
    words_sort(&descriptors);
    if (descriptors.count > 1) {
        Buffer *names = scratch_buffer();
        for (size_t i = 0; i < SMALLER(descriptors.count, 4); i++) {
            buffer_append_text(names, i ? ", " : "");
            descriptor_append_name(names, descriptors.items[i]);
        }
        fail_at(at, "%s could be %s%s. Give its full name.", name, buffer_text(names),
                descriptors.count > 4 ? " and more" : "");
    }
    return descriptors.count ? descriptors.items[0] : NULL;
}

static const char *find_in_nest(const ClassScope *scope, const char *name) {
    const char *found = NULL;
    for (ClassMirror *class = scope->class; class && !found;
         class = scope_outer_class(scope, class)) {
        found = has_simple_name(class->descriptor, name) ? class->descriptor
                                                         : find_member_class(scope, class, name);
    }
    return found;
}

const char *resolve_simple_class(const ClassScope *scope, const char *name, const char *at) {
    if (!scope->debuggee) {
        return same_text(name, "String") ? STRING_DESCRIPTOR : NULL;
    }
    const char *found = find_in_nest(scope, name);
    if (found) {
        return found;
    }
    WordList candidates = {0};
    add_mentions(scope->class, name, &candidates);
    const char *own = scope->class ? internal_name(scope->class->descriptor) : "";
    const char *package = scratch_copy(own, (size_t)(after_last(own, '/') - own));
    const char *usual[] = {scratch_format("L%s%s;", package, name),
                           scratch_format("Ljava/lang/%s;", name),
                           scratch_format("Ljava/util/%s;", name)};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (candidates.count ? words_contain(candidates, usual[i])
                             : scope_find_class(scope, usual[i]) != NULL) {
            return usual[i];
        }
    }
    if (candidates.count || islower((unsigned char)*name)) {
        return the_only_one(candidates, name, at);
    }
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (loads(scope, usual[i])) {
            return usual[i];
        }
    }
    ClassList loaded = classes_named(scope->debuggee, name);
    VECTOR_EACH (class, &loaded) {
        SCRATCH_PUSH(&candidates, (*class)->descriptor);
    }
    return the_only_one(candidates, name, at);
}

static const char *resolve_dotted(const ClassScope *scope, const TypeName *type) {
    WordList parts = split_at(type->name, '.');
    const char *package = parts.items[0];
    const char *class = resolve_simple_class(scope, package, type->at);
    for (size_t i = 1; i < parts.count; i++) {
        if (class) {
            class = resolve_nested_class(scope, class, parts.items[i]);
            if (!class) {
                return NULL;
            }
        } else {
            class = resolve_package_member(scope, package, parts.items[i]);
            package = scratch_format("%s.%s", package, parts.items[i]);
        }
    }
    return class;
}

const char *resolve_type(const ClassScope *scope, const TypeName *type) {
    if (type->dimensions > UINT8_MAX) {
        fail_at(type->at, "An array has at most %d dimensions.", UINT8_MAX);
    }
    Type primitive = primitive_named(type->name);
    const char *element = primitive ? primitive_descriptor(primitive) : resolve_dotted(scope, type);
    if (!element) {
        return NULL;
    }
    char *brackets = memset(SCRATCH_ARRAY(char, type->dimensions + 1), '[', type->dimensions);
    return scratch_format("%s%s", brackets, element);
}
