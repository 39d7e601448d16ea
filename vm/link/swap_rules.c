#include "vm/link/swap_rules.h"

#include "vm/classfile/attributes.h"
#include "vm/core/names.h"
#include "vm/link/constraints.h"
#include "vm/link/fingerprint.h"
#include "vm/link/lambda_classes.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"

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

/* By name, type and generic type, in order. A component is the first two, and its attributes. */
static bool same_components(const Class *class, const Class *version) {
    const uint8_t *old = attribute_find(class->attributes, "Record").data;
    const uint8_t *new = attribute_find(version->attributes, "Record").data;
    if (!old || !new || read_big_endian_16(old) != read_big_endian_16(new)) {
        return old == new;
    }
    unsigned count = read_big_endian_16(old);
    for (old += 2, new += 2; count; count--) {
        for (unsigned at = 0; at < 4; at += 2) {
            if (pool_symbol(class->pool, read_big_endian_16(old + at)) !=
                pool_symbol(version->pool, read_big_endian_16(new + at))) {
                return false;
            }
        }
        Attributes of_old = {class->pool, old + 4};
        Attributes of_new = {version->pool, new + 4};
        if (attribute_symbol(of_old, "Signature") != attribute_symbol(of_new, "Signature")) {
            return false;
        }
        old = attributes_end(of_old);
        new = attributes_end(of_new);
    }
    return true;
}

static const char *changed_attribute(const Class *class, const Class *version) {
    if (nest_host_name(class) != nest_host_name(version)) {
        return "NestHost";
    }
    if (!same_class_list(class, version, "NestMembers")) {
        return "NestMembers";
    }
    if (!same_components(class, version)) {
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
        bool may_be_new = !old || (method_is_lambda(new) && method_is_lambda(old));
        if (!may_be_new && old->access != new->access) {
            return refuse_method(swap, REDEFINE_METHOD_MODIFIERS_CHANGED, new,
                                 "changed its modifiers");
        }
        if (may_be_new && ++total > UINT16_MAX) {
            return refuse_method(swap, REDEFINE_METHOD_ADDED, new,
                                 "is more than a class can hold, with those it has had");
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

/* ---- Added methods among a class's relatives ---- */

typedef struct SwapRequest {
    Thread *thread;
    const Swap *swaps;
    size_t count;
} SwapRequest;

/* What the class will declare like `method` after the request; false if nothing virtual. */
static bool find_namesake(const SwapRequest *request, Class *class, const Method *method,
                          Method *out) {
    const Class *version = class;
    for (size_t i = 0; i < request->count; i++) {
        version = request->swaps[i].class == class ? &request->swaps[i].version : version;
    }
    const Method *found = class_declared_method(version, method->name, method->descriptor);
    if (!found || !method_is_virtual(found)) {
        return false;
    }
    *out = (Method){.holder = class,
                    .name = found->name,
                    .descriptor = found->descriptor,
                    .access = found->access};
    return true;
}

/* What loading and linking would have checked, had the method been there from the start. */
static RedefineResult check_override(const SwapRequest *request, Swap *swap, const Method *added,
                                     Class *subtype, Class *supertype) {
    Method lower;
    Method upper;
    if (!find_namesake(request, subtype, added, &lower) ||
        !find_namesake(request, supertype, added, &upper) ||
        !(upper.access & (ACC_PUBLIC | ACC_PROTECTED) || subtype->package == supertype->package)) {
        return REDEFINE_DONE;
    }
    if (upper.access & ACC_FINAL) {
        return refuse_method(swap, REDEFINE_METHOD_ADDED, added,
                             "was added, and a final method would be overridden");
    }
    return constraints_check_override(request->thread, subtype, &lower, &upper)
               ? REDEFINE_DONE
               : REDEFINE_FAILS_VERIFICATION;
}

static RedefineResult check_added_method(const SwapRequest *request, Swap *swap,
                                         const Method *added) {
    AUTO_RELEASE Arena arena = {0};
    Class *class = swap->class;
    ClassList classes = loaders_list_classes(&arena);
    RedefineResult result = REDEFINE_DONE;
    for (size_t i = 0; i < classes.count && !result; i++) {
        Class *other = classes.items[i];
        if (other != class && class_is_subtype(other, class)) {
            result = check_override(request, swap, added, other, class);
        } else if (other != class && class_is_subtype(class, other)) {
            result = check_override(request, swap, added, class, other);
        }
    }
    return result;
}

RedefineResult swap_check_relatives(Thread *thread, Swap *swap, const Swap *swaps, size_t count) {
    if (!swap->keeps_names && lambda_class_is_renumbered(swap, swaps, count)) {
        return swap_refuse(swap, REDEFINE_LAMBDAS_RENUMBERED,
                           "the compiler has renumbered its lambdas, so existing ones would run "
                           "another's code");
    }
    SwapRequest request = {thread, swaps, count};
    RedefineResult result = REDEFINE_DONE;
    for (unsigned i = 0; i < swap->version.method_count && !result; i++) {
        const Method *new = swap->version.methods[i];
        if (method_is_virtual(new) &&
            !class_declared_method(swap->class, new->name, new->descriptor)) {
            result = check_added_method(&request, swap, new);
        }
    }
    return result;
}
