#include "vm/link/redefine.h"

#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/classfile/parser.h"
#include "vm/debug/hooks.h"
#include "vm/heap/metaspace.h"
#include "vm/jdk/known.h"
#include "vm/jit/jit.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/names.h"
#include "vm/link/verify.h"
#include "vm/link/versions.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/options.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/strings.h"

/* One class's part in a swap. */
typedef struct Swap {
    Class *class;
    Class version; /* only parsed; its pool takes over its arena */
    Buffer *reason;
} Swap;

PRINTF_LIKE(3)
static RedefineResult refuse(Swap *swap, RedefineResult result, const char *format, ...) {
    buffer_format(swap->reason, "%s: ", class_name(&swap->version.arena, swap->class));
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(swap->reason, format, arguments);
    va_end(arguments);
    return result;
}

/* ---- What must stay the same ---- */

static bool same_supertypes(const Class *class, const Class *version) {
    if (class->interface_count != version->interface_count ||
        (class->super && pool_name(version->pool, version->super_index) != class->super->name)) {
        return false;
    }
    for (unsigned i = 0; i < class->interface_count; i++) {
        if (pool_name(version->pool, version->interface_indexes[i]) != class->interfaces[i]->name) {
            return false;
        }
    }
    return true;
}

/* In any order. */
static bool same_class_list(const Class *class, const Class *version, const char *name) {
    Bytes list = attribute_find(version->attributes, name);
    if (list.length != attribute_find(class->attributes, name).length) {
        return false;
    }
    for (uint32_t at = 2; at < list.length; at += 2) {
        Symbol *member = pool_name(version->pool, read_big_endian_16(list.data + at));
        if (!attribute_lists_class(class->attributes, name, member)) {
            return false;
        }
    }
    return true;
}

static const Symbol *nest_host_name(const Class *class) {
    Bytes host = attribute_find(class->attributes, "NestHost");
    return host.data ? pool_name(class->pool, read_big_endian_16(host.data)) : NULL;
}

/* A record's components are also its fields, which are compared apart. */
static int component_count(const Class *class) {
    Bytes record = attribute_find(class->attributes, "Record");
    return record.data ? read_big_endian_16(record.data) : -1;
}

static const char *changed_attribute(const Class *class, const Class *version) {
    if (nest_host_name(class) != nest_host_name(version)) {
        return "NestHost";
    }
    if (!same_class_list(class, version, "NestMembers")) {
        return "NestMembers";
    }
    if (component_count(class) != component_count(version)) {
        return "Record";
    }
    return same_class_list(class, version, "PermittedSubclasses") ? NULL : "PermittedSubclasses";
}

static RedefineResult compare_fields(Swap *swap) {
    const Class *class = swap->class;
    const Class *version = &swap->version;
    for (unsigned i = 0; i < LARGER(class->field_count, version->field_count); i++) {
        const Field *old = i < class->field_count ? &class->fields[i] : NULL;
        const Field *new = i < version->field_count ? &version->fields[i] : NULL;
        if (new && !class_declared_field(class, new->name, new->descriptor)) {
            return refuse(swap, REDEFINE_FIELDS_CHANGED, "field %s was added or changed its type",
                          new->name->text);
        }
        if (old && !class_declared_field(version, old->name, old->descriptor)) {
            return refuse(swap, REDEFINE_FIELDS_CHANGED, "field %s was removed", old->name->text);
        }
        INVARIANT(old && new);
        if (old->name != new->name || old->descriptor != new->descriptor ||
            old->access != new->access) {
            return refuse(swap, REDEFINE_FIELDS_CHANGED,
                          "field %s was moved or changed its modifiers", old->name->text);
        }
    }
    return REDEFINE_DONE;
}

static RedefineResult refuse_method(Swap *swap, RedefineResult result, const Method *method,
                                    const char *change) {
    return refuse(swap, result, "method %s %s",
                  signature_name(&swap->version.arena, NULL, method->name, method->descriptor),
                  change);
}

static RedefineResult compare_methods(Swap *swap) {
    const Class *class = swap->class;
    const Class *version = &swap->version;
    unsigned total = class->method_count;
    for (unsigned i = 0; i < version->method_count; i++) {
        const Method *new = version->methods[i];
        const Method *old = class_declared_method(class, new->name, new->descriptor);
        if (old && old->access != new->access) {
            return refuse_method(swap, REDEFINE_METHOD_MODIFIERS_CHANGED, new,
                                 "changed its modifiers");
        }
        /* A new <clinit> would never run. */
        bool addable = new->access &(ACC_PRIVATE | ACC_STATIC) && new->name != SYMBOL("<clinit>");
        if (!old && (!addable || ++total > UINT16_MAX)) {
            return refuse_method(swap, REDEFINE_METHOD_ADDED, new,
                                 "was added; only private and static methods can be");
        }
    }
    for (unsigned i = 0; i < class->method_count; i++) {
        const Method *old = class->methods[i];
        bool is_lambda = old->access & ACC_PRIVATE && old->access & ACC_SYNTHETIC;
        if (!is_lambda && !class_declared_method(version, old->name, old->descriptor)) {
            return refuse_method(swap, REDEFINE_METHOD_DELETED, old, "was removed");
        }
    }
    return REDEFINE_DONE;
}

static RedefineResult compare(Swap *swap) {
    const Class *class = swap->class;
    Class *version = &swap->version;
    if (version->name != class->name) {
        return refuse(swap, REDEFINE_WRONG_NAME, "the class file is for %s",
                      dotted_name(&version->arena, version->name->text));
    }
    if (!same_supertypes(class, version)) {
        return refuse(swap, REDEFINE_HIERARCHY_CHANGED, "its superclass or interfaces changed");
    }
    if (version->access != class->access) {
        return refuse(swap, REDEFINE_CLASS_MODIFIERS_CHANGED, "its modifiers changed");
    }
    const char *attribute = changed_attribute(class, version);
    if (attribute) {
        return refuse(swap, REDEFINE_CLASS_ATTRIBUTE_CHANGED, "its %s attribute changed",
                      attribute);
    }
    RedefineResult result = compare_fields(swap);
    return result ? result : compare_methods(swap);
}

/* ---- Preparing ---- */

static RedefineResult parse(Swap *swap, Bytes file) {
    ParseOptions parse_options = {.name = swap->class->name->text,
                                  .privileged = loader_is_privileged(swap->class->loader),
                                  .mortal = true,
                                  .preview = options.enable_preview};
    ParseFailure failure;
    file.data = arena_copy(&swap->version.arena, file.data, file.length);
    if (class_parse(&swap->version, file, &parse_options, &failure)) {
        return REDEFINE_DONE;
    }
    AUTO_FREE char *message = failure.message;
    bool bad_version = same_text(failure.error_class, "java/lang/UnsupportedClassVersionError");
    return refuse(swap, bad_version ? REDEFINE_BAD_VERSION : REDEFINE_BAD_FORMAT, "%s", message);
}

static RedefineResult refuse_for_exception(Thread *thread, Swap *swap) {
    const Object *error = exception_take(thread);
    AUTO_FREE char *message = string_text(object_get(error, offsets.Throwable_detailMessage));
    return refuse(swap, REDEFINE_FAILS_VERIFICATION, "%s: %s",
                  class_name(&swap->version.arena, object_class(error)), message ? message : "");
}

static RedefineResult prepare(Thread *thread, Swap *swap, Bytes file) {
    Class *class = swap->class;
    if (class_is_array(class) || class_is_primitive(class) || class->hidden) {
        return refuse(swap, REDEFINE_UNMODIFIABLE, "it has no class file to replace");
    }
    RedefineResult result = parse(swap, file);
    if (result) {
        return result;
    }
    /* A debugger may swap a class while it is stopped at the event for its preparation. */
    if (class->state < CLASS_LINKED && !class_link(thread, class)) {
        return refuse_for_exception(thread, swap);
    }
    result = compare(swap);
    if (!result && !class->magic && !verify_version(thread, class, &swap->version)) {
        return refuse_for_exception(thread, swap);
    }
    return result;
}

/* ---- Installing, at a safepoint ---- */

static void replace_code(Method *method, Method *new) {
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

/* It outlives the version that brought it, and so do its name and descriptor. */
static Method *lasting_copy(Class *class, const Method *parsed) {
    Method *method = memcpy(METASPACE_ARRAY(class, Method, 1), parsed, sizeof *method);
    method->holder = class;
    method->name = symbol_of(parsed->name->text);
    method->descriptor = symbol_of(parsed->descriptor->text);
    method->table_index = NOT_IN_TABLE;
    if (method->body) {
        method->body->method = method;
    }
    return method;
}

/* The old array stays as it was, for a thread that has stopped part of the way through it. */
static void append_methods(Class *class, Method *const *added, size_t count) {
    Method **methods = METASPACE_ARRAY(class, Method *, class->method_count + count);
    memcpy(methods, class->methods, class->method_count * sizeof *methods);
    memcpy(methods + class->method_count, added, count * sizeof *methods);
    class->methods = methods;
    class->method_count += count;
    class->method_table = NULL;
}

static void install_methods(Class *class, const Class *version) {
    VECTOR(Method *) added = {0};
    for (unsigned i = 0; i < version->method_count; i++) {
        Method *new = version->methods[i];
        Method *old = class_declared_method(class, new->name, new->descriptor);
        if (old) {
            replace_code(old, new);
        } else {
            new->index = (uint16_t)(class->method_count + added.count);
            VECTOR_PUSH(&added, lasting_copy(class, new));
        }
    }
    if (added.count) {
        append_methods(class, added.items, added.count);
    }
    VECTOR_FREE(&added);
}

static void install(Class *class, Class *version) {
    version->pool->redefinition = ++class->redefinitions;
    version->pool->holder = class;
    version->pool->previous = class->pool;
    version->pool->resolved[version->pool->this_class] = class;
    class->pool = version->pool;
    class->attributes = version->attributes;
    class->interface_indexes = version->interface_indexes;
    class->super_index = version->super_index;
    class->major_version = version->major_version;
    class->minor_version = version->minor_version;
    for (unsigned i = 0; i < class->field_count; i++) {
        class->fields[i].attributes = version->fields[i].attributes;
        class->fields[i].constant_value = version->fields[i].constant_value;
    }
    install_methods(class, version);
    metaspace_adopt(version->pool, &version->arena);
    version->pool = NULL;
}

/* Reflection's caches, which hold inherited members too, are good for one value of this count. */
static void outdate_reflection(const Swap *swaps, size_t count) {
    for (Loader *loader = &boot_loader; loader; loader = loader->next) {
        VECTOR_EACH (class, &loader->defined) {
            for (size_t i = 0; i < count; i++) {
                if (class_is_subtype(*class, swaps[i].class)) {
                    FIELD(int32_t, class_mirror(*class), offsets.Class_classRedefinedCount)++;
                }
            }
        }
    }
}

static void install_all(Thread *thread, Swap *swaps, size_t count) {
    AUTO_FREE Class **classes = allocate_zeroed(count * sizeof *classes);
    safepoint_begin(thread);
    for (size_t i = 0; i < count; i++) {
        classes[i] = swaps[i].class;
        install(swaps[i].class, &swaps[i].version);
    }
    outdate_reflection(swaps, count);
    jit_commit_invalidations(thread);
    versions_free_replaced(thread, classes, count);
    safepoint_end(thread);
    for (size_t i = 0; i < count; i++) {
        debug_on_class_redefined(thread, swaps[i].class);
    }
}

RedefineResult redefine_classes(Thread *thread, const Redefinition *redefinitions, size_t count,
                                Buffer *reason) {
    AUTO_RELEASE Arena arena = {0};
    Swap *swaps = ARENA_ARRAY(&arena, Swap, count);
    RedefineResult result = REDEFINE_DONE;
    for (size_t i = 0; i < count && !result; i++) {
        swaps[i].class = redefinitions[i].class;
        swaps[i].reason = reason;
        result = prepare(thread, &swaps[i], redefinitions[i].file);
    }
    if (!result) {
        install_all(thread, swaps, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (swaps[i].version.pool) {
            pool_release(swaps[i].version.pool);
        }
        arena_release(&swaps[i].version.arena);
    }
    return result;
}
