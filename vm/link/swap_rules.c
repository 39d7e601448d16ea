#include "vm/link/swap_rules.h"

#include "vm/classfile/attributes.h"
#include "vm/link/link.h"
#include "vm/link/names.h"

RedefineResult swap_refuse(Swap *swap, RedefineResult result, const char *format, ...) {
    buffer_format(swap->reason, "%s: ", class_name(&swap->version.arena, swap->class));
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(swap->reason, format, arguments);
    va_end(arguments);
    return result;
}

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
            return swap_refuse(swap, REDEFINE_FIELDS_CHANGED,
                               "field %s was added or changed its type", new->name->text);
        }
        if (old && !class_declared_field(version, old->name, old->descriptor)) {
            return swap_refuse(swap, REDEFINE_FIELDS_CHANGED, "field %s was removed",
                               old->name->text);
        }
        INVARIANT(old && new);
        if (old->name != new->name || old->descriptor != new->descriptor ||
            old->access != new->access) {
            return swap_refuse(swap, REDEFINE_FIELDS_CHANGED,
                               "field %s was moved or changed its modifiers", old->name->text);
        }
    }
    return REDEFINE_DONE;
}

static RedefineResult refuse_method(Swap *swap, RedefineResult result, const Method *method,
                                    const char *change) {
    return swap_refuse(swap, result, "method %s %s",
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

RedefineResult swap_compare(Swap *swap) {
    const Class *class = swap->class;
    Class *version = &swap->version;
    if (version->name != class->name) {
        return swap_refuse(swap, REDEFINE_WRONG_NAME, "the class file is for %s",
                           dotted_name(&version->arena, version->name->text));
    }
    if (!same_supertypes(class, version)) {
        return swap_refuse(swap, REDEFINE_HIERARCHY_CHANGED,
                           "its superclass or interfaces changed");
    }
    if (version->access != class->access) {
        return swap_refuse(swap, REDEFINE_CLASS_MODIFIERS_CHANGED, "its modifiers changed");
    }
    const char *attribute = changed_attribute(class, version);
    if (attribute) {
        return swap_refuse(swap, REDEFINE_CLASS_ATTRIBUTE_CHANGED, "its %s attribute changed",
                           attribute);
    }
    RedefineResult result = compare_fields(swap);
    return result ? result : compare_methods(swap);
}
