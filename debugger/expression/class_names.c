#include "debugger/expression/class_names.h"

#include <ctype.h>

#include "debugger/expression/sites.h"
#include "debugger/expression/types.h"
#include "debugger/mirror/pool.h"
#include "debugger/symbols/declarations.h"
#include "debugger/symbols/jdk_classes.h"
#include "protocol/expression/lookup.h"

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

/* Whether it is loaded or has a file, or `witness` mentions it. */
static bool exists(ClassScope *scope, ClassMirror *witness, const char *descriptor) {
    if (scope_find_class(scope, descriptor)) {
        return true;
    }
    WordList mentions = {0};
    const char *name = after_last(descriptor + 1, '/');
    add_mentions(witness, scratch_copy(name, strlen(name) - 1), &mentions);
    return words_contain(mentions, descriptor);
}

/* Member classes are inherited, unless they are private or of another package's own. */
static bool is_passed_down(ClassScope *scope, const char *member, const ClassMirror *heir) {
    ClassMirror *class = scope_find_class(scope, member);
    uint32_t modifiers = class ? class_modifiers(class) : ACC_PUBLIC;
    return modifiers & (ACC_PUBLIC | ACC_PROTECTED) ||
           (!(modifiers & ACC_PRIVATE) && in_same_package(member, heir->descriptor));
}

static const char *find_member_class(ClassScope *scope, ClassMirror *class, const char *name) {
    TypeSystem types = {.classes = scope};
    TypeList supertypes =
        class ? all_supertypes(&types, type_of_class(class, NULL)) : (TypeList){0};
    VECTOR_EACH (super, &supertypes) {
        const char *member = nested_descriptor((*super)->descriptor, name);
        if (!same_text((*super)->descriptor, OBJECT_DESCRIPTOR) &&
            exists(scope, type_class(&types, *super), member) &&
            (super == supertypes.items || is_passed_down(scope, member, class))) {
            return member;
        }
    }
    return NULL;
}

const char *resolve_nested_class(ClassScope *scope, const char *outer, const char *name) {
    const char *member = find_member_class(scope, scope_find_class(scope, outer), name);
    if (member) {
        return member;
    }
    const char *descriptor = nested_descriptor(outer, name);
    return exists(scope, scope->class, descriptor) || scope_load_class(scope, descriptor)
               ? descriptor
               : NULL;
}

const char *resolve_package_member(ClassScope *scope, const char *package, const char *name) {
    const char *descriptor = scratch_format("L%s/%s;", with_replaced(package, '.', '/'), name);
    /* Where nothing may be loaded yet, the evaluator will load it when the time comes. */
    bool is_presumed = !scope->loader && scope->debuggee && strchr(package, '.');
    return exists(scope, scope->class, descriptor) ||
                   (isupper((unsigned char)*name) &&
                    (is_presumed || scope_load_class(scope, descriptor)))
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

/* ---- Classes declared around the expression ---- */

/* The local classes of one name in a class are numbered from 1: Outer$1Name, Outer$2Name. */
static ClassList local_classes(ClassScope *scope, ClassMirror *outer, const char *name) {
    ClassList classes = {0};
    for (;;) {
        const char *numbered = scratch_format("%zu%s", classes.count + 1, name);
        ClassMirror *class =
            scope_find_class(scope, nested_descriptor(outer->descriptor, numbered));
        if (!class) {
            return classes;
        }
        SCRATCH_PUSH(&classes, class);
    }
}

static bool is_declared_before(ClassScope *scope, ClassMirror *local, SiteList sites) {
    SiteList homes = declaration_sites(scope, local);
    VECTOR_EACH (site, &sites) {
        if (homes.count && homes.items[0].method == site->method) {
            return class_first_line(local) <= location_line(scope->location);
        }
    }
    return false;
}

/* `inner` is the class within `outer` that the expression stands in, or NULL. */
static ClassMirror *find_local_class(ClassScope *scope, ClassMirror *outer, ClassMirror *inner,
                                     const char *name) {
    bool is_in_code = !inner || class_is_local(inner);
    ClassList candidates = is_in_code ? local_classes(scope, outer, name) : (ClassList){0};
    const SourceFile *source = candidates.count ? scope_source(scope) : NULL;
    ClassMirror *found = NULL;
    if (source) {
        int32_t here = location_line(scope->location);
        int32_t declared = source_class_declared_around(source, name, here);
        VECTOR_EACH (class, &candidates) {
            ClassMirror *coded = scope_with_code(scope, *class);
            int32_t first = coded ? class_first_line(coded) : 0;
            bool is_that =
                first ? source_class_declared_around(source, name, first) == declared : !found;
            found = declared && is_that ? *class : found;
        }
    } else if (candidates.count) {
        SiteList sites = inner ? declaration_sites(scope, inner) : enclosing_sites(scope->location);
        VECTOR_EACH (class, &candidates) {
            found = *class == inner || is_declared_before(scope, *class, sites) ? *class : found;
        }
    }
    return found;
}

/* Without the source, only a later use proves that a local class's block is still open. */
static bool is_surely_in_scope(ClassScope *scope, ClassMirror *local, ClassMirror *outer,
                               const ClassMirror *inner) {
    int32_t here = location_line(scope->location);
    ClassMirror *home = scope_with_code(scope, outer);
    return local == inner || scope_source(scope) ||
           (home && class_instantiates_from(home, local, here)) ||
           class_instantiates_from(scope->class, local, here);
}

/* A local class that may have gone out of scope is added to `unsure`, and the search goes on. */
static const char *find_in_nest(ClassScope *scope, const char *name, WordList *unsure) {
    ClassMirror *inner = NULL;
    for (ClassMirror *class = scope->class; class; class = scope_outer_class(scope, inner)) {
        ClassMirror *local = find_local_class(scope, class, inner, name);
        if (local && !is_surely_in_scope(scope, local, class, inner)) {
            SCRATCH_PUSH(unsure, local->descriptor);
            local = NULL;
        }
        const char *found = local ? local->descriptor : find_member_class(scope, class, name);
        if (found || has_simple_name(class->descriptor, name)) {
            return found ? found : class->descriptor;
        }
        inner = class;
    }
    return NULL;
}

/* ---- Imports ---- */

static ImportList imports_of(ClassScope *scope) {
    const SourceFile *source = scope_source(scope);
    return source ? source_imports(source) : (ImportList){0};
}

/* A canonical name does not tell where the package ends. */
static const char *find_canonical(ClassScope *scope, const char *dotted) {
    char *descriptor = scratch_format("L%s;", with_replaced(dotted, '.', '/'));
    for (char *slash; !exists(scope, scope->class, descriptor);) {
        if (!(slash = strrchr(descriptor, '/'))) {
            return NULL;
        }
        descriptor = scratch_format("%.*s$%s", (int)(slash - descriptor), descriptor, slash + 1);
    }
    return descriptor;
}

/* An import proves that its class exists, so if need be the capitals tell its binary name. */
static const char *presume_canonical(ClassScope *scope, const char *dotted) {
    const char *found = find_canonical(scope, dotted);
    char *name = scratch_text(dotted);
    bool is_in_class = false;
    for (char *next = name; !found && *next; next++) {
        is_in_class |= (next == name || next[-1] == '/') && isupper((unsigned char)*next);
        *next = *next != '.' ? *next : is_in_class ? '$' : '/';
    }
    return found ? found : scratch_format("L%s;", name);
}

static const char *owner_path(const Import *import) {
    const char *dot = strrchr(import->path, '.');
    return import->name && dot ? scratch_copy(import->path, dot - import->path) : import->path;
}

/* The classes in which the class's code uses a member of this name. */
static ClassList owners_in_use(ClassScope *scope, const char *name) {
    ClassList owners = {0};
    WordList names = {0};
    const ConstantPool *pool = NULL;
    if (!scope->class || !TRY(pool = class_pool(scope->class))) {
        return owners;
    }
    for (uint32_t i = 1; i < pool->count; i++) {
        ConstantTag tag = pool->entries[i].tag;
        if (tag >= CONSTANT_FIELD && tag <= CONSTANT_INTERFACE_METHOD &&
            same_text(pool_member(pool, i).name, name)) {
            SCRATCH_PUSH(&names, with_replaced(pool_member(pool, i).class, '.', '/'));
        }
    }
    words_sort(&names);
    VECTOR_EACH (internal, &names) {
        ClassMirror *owner = scope_find_class(scope, scratch_format("L%s;", *internal));
        if (owner) {
            SCRATCH_PUSH(&owners, owner);
        }
    }
    return owners;
}

ClassList static_import_owners(ClassScope *scope, const char *name, bool on_demand) {
    if (!scope_source(scope)) {
        return on_demand ? owners_in_use(scope, name) : (ClassList){0};
    }
    ClassList owners = {0};
    ImportList imports = imports_of(scope);
    VECTOR_EACH (import, &imports) {
        bool applies = import->name ? !on_demand && same_text(import->name, name) : on_demand;
        ClassMirror *owner =
            import->is_static && applies
                ? scope_need_class(scope, presume_canonical(scope, owner_path(import)))
                : NULL;
        if (owner) {
            SCRATCH_PUSH(&owners, owner);
        }
    }
    return owners;
}

static const char *find_static_import(ClassScope *scope, const char *name, bool on_demand) {
    ClassList owners = static_import_owners(scope, name, on_demand);
    const char *found = NULL;
    for (size_t i = 0; !found && i < owners.count; i++) {
        found = find_member_class(scope, owners.items[i], name);
    }
    return found;
}

static const char *find_single_import(ClassScope *scope, ImportList imports, const char *name) {
    VECTOR_EACH (import, &imports) {
        if (!import->is_static && import->name && same_text(import->name, name)) {
            return presume_canonical(scope, import->path);
        }
    }
    return find_static_import(scope, name, false);
}

static bool is_importable(ClassScope *scope, const char *descriptor) {
    ClassMirror *class = descriptor ? scope_find_class(scope, descriptor) : NULL;
    return class ? is_passed_down(scope, descriptor, scope->class) : descriptor != NULL;
}

static const char *find_on_demand(ClassScope *scope, ImportList imports, const char *name,
                                  const char *at) {
    WordList found = {0};
    SCRATCH_PUSH(&imports, (Import){.path = "java.lang"});
    VECTOR_EACH (import, &imports) {
        const char *descriptor =
            import->name || import->is_static || import->is_module
                ? NULL
                : find_canonical(scope, scratch_format("%s.%s", import->path, name));
        if (is_importable(scope, descriptor)) {
            SCRATCH_PUSH(&found, descriptor);
        }
    }
    return found.count ? the_only_one(found, name, at) : find_static_import(scope, name, true);
}

static WordList public_classes_in(ClassScope *scope, WordList packages, const char *name) {
    WordList found = {0};
    VECTOR_EACH (package, &packages) {
        const char *descriptor = scratch_format("L%s/%s;", with_replaced(*package, '.', '/'), name);
        ClassMirror *class = jdk_class(scratch_format("%s.%s", *package, name));
        if (class && class_modifiers(class) & ACC_PUBLIC && scope_find_class(scope, descriptor)) {
            SCRATCH_PUSH(&found, descriptor);
        }
    }
    return found;
}

static const char *find_in_modules(ClassScope *scope, ImportList imports, const char *name,
                                   const char *at) {
    WordList packages = {0};
    VECTOR_EACH (import, &imports) {
        if (import->is_module) {
            jdk_module_packages(import->path, &packages);
        }
    }
    return the_only_one(public_classes_in(scope, packages, name), name, at);
}

static const char *in_own_package(const ClassScope *scope, const char *name) {
    const char *own = scope->class ? internal_name(scope->class->descriptor) : "";
    return scratch_format("L%.*s%s;", (int)(after_last(own, '/') - own), own, name);
}

static const char *find_by_source(ClassScope *scope, const char *name, const char *at) {
    ImportList imports = imports_of(scope);
    const char *found = find_single_import(scope, imports, name);
    if (!found && exists(scope, scope->class, in_own_package(scope, name))) {
        found = in_own_package(scope, name);
    }
    found = found ? found : find_on_demand(scope, imports, name, at);
    return found ? found : find_in_modules(scope, imports, name, at);
}

/* ---- Beyond Java ---- */

static const char *find_by_custom(ClassScope *scope, const char *name, const char *at) {
    WordList candidates = {0};
    add_mentions(scope->class, name, &candidates);
    const char *usual[] = {in_own_package(scope, name), scratch_format("Ljava/lang/%s;", name),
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
    if (scope_load_class(scope, usual[0])) {
        return usual[0];
    }
    ClassList loaded = classes_named(scope->debuggee, name);
    if (loaded.count == 0 && scope->class_path) {
        loaded = class_path_named(scope->class_path, name);
    }
    VECTOR_EACH (class, &loaded) {
        SCRATCH_PUSH(&candidates, (*class)->descriptor);
    }
    if (candidates.count == 0) { /* as a compact source file imports them */
        WordList packages = {0};
        jdk_module_packages("java.base", &packages);
        candidates = public_classes_in(scope, packages, name);
    }
    return the_only_one(candidates, name, at);
}

/* Adds what else the name may mean: `found`, or else any class but a local one that is mentioned.
 */
static WordList with_rivals(ClassScope *scope, WordList classes, const char *found,
                            const char *name) {
    WordList mentions = {0};
    add_mentions(found ? NULL : scope->class, name, &mentions);
    VECTOR_EACH (descriptor, &mentions) {
        if (!isdigit((unsigned char)*after_last(*descriptor, '$'))) {
            SCRATCH_PUSH(&classes, *descriptor);
        }
    }
    if (found) {
        SCRATCH_PUSH(&classes, found);
    }
    return classes;
}

const char *resolve_simple_class(ClassScope *scope, const char *name, const char *at) {
    if (!scope->debuggee) {
        return same_text(name, "String") ? STRING_DESCRIPTOR : NULL;
    }
    WordList unsure = {0};
    const char *found = find_in_nest(scope, name, &unsure);
    if (unsure.count) {
        return the_only_one(with_rivals(scope, unsure, found, name), name, at);
    }
    if (!found && scope_source(scope)) {
        found = find_by_source(scope, name, at);
    }
    return found ? found : find_by_custom(scope, name, at);
}

const char *resolve_element_type(ClassScope *scope, const TypeName *type) {
    if (primitive_named(type->name)) {
        return primitive_descriptor(primitive_named(type->name));
    }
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
