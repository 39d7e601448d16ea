#include "vm/link/access.h"

#include "vm/classfile/attributes.h"
#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/link/resolve.h"
#include "vm/link/versions.h"
#include "vm/link/whereabouts.h"
#include "vm/options/release.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

#define ILLEGAL_ACCESS "java/lang/IllegalAccessError"
#define INCOMPATIBLE_CHANGE "java/lang/IncompatibleClassChangeError"

/* ---- Classes ---- */

typedef enum Refusal {
    REFUSAL_NONE,
    REFUSAL_NOT_PUBLIC,
    REFUSAL_NOT_READ,
    REFUSAL_NOT_EXPORTED
} Refusal;

static Refusal class_refusal(const Class *from, const Class *class) {
    if (class->package == from->package || !class->package) {
        return REFUSAL_NONE;
    }
    const Module *module = from->package->module;
    Refusal refusal = REFUSAL_NONE;
    if (!(class->access & ACC_PUBLIC)) {
        refusal = REFUSAL_NOT_PUBLIC;
    } else if (module == class->package->module) {
        return REFUSAL_NONE;
    } else if (!module_reads(module, class->package->module)) {
        refusal = REFUSAL_NOT_READ;
    } else if (!package_is_exported_to(class->package, module)) {
        refusal = REFUSAL_NOT_EXPORTED;
    }
    return refusal && !from->magic ? refusal : REFUSAL_NONE;
}

static const char *module_phrase(Thread *thread, Arena *arena, const Module *module) {
    if (module->name) {
        return arena_format(arena, "module %s", module->name->text);
    }
    Object *object = handle_get(module->object);
    return arena_format(arena, "unnamed module @0x%x",
                        object ? object_identity_hash(thread, object) : 0);
}

static const char *module_refusal_text(Thread *thread, Arena *arena, const Class *from,
                                       const Class *class, Refusal refusal) {
    const char *reader = module_phrase(thread, arena, from->package->module);
    const char *owner = module_phrase(thread, arena, class->package->module);
    const char *reason = refusal == REFUSAL_NOT_READ
                             ? arena_format(arena, "%s does not read %s", reader, owner)
                             : arena_format(arena, "%s does not export %s to %s", owner,
                                            dotted_name(arena, class->package->name->text), reader);
    return arena_format(arena, "class %s (in %s) cannot access class %s (in %s) because %s",
                        class_name(arena, from), reader, class_name(arena, class), owner, reason);
}

bool access_check_class(Thread *thread, Class *from, Class *class) {
    while (class_is_array(class)) {
        class = class->component;
    }
    Refusal refusal = class_refusal(from, class);
    if (!refusal) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    if (refusal == REFUSAL_NOT_PUBLIC) {
        throw_new(thread, ILLEGAL_ACCESS, "failed to access class %s from class %s (%s)",
                  class_name(&arena, class), class_name(&arena, from),
                  class_places(&arena, class, from));
    } else {
        throw_new(thread, ILLEGAL_ACCESS, "%s",
                  module_refusal_text(thread, &arena, from, class, refusal));
    }
    return false;
}

/* ---- Nests ---- */

/* The class that NestHost names, or the class itself without one; NULL if that fails to load. */
static Class *claimed_host(Thread *thread, Class *class) {
    KEEP_VERSIONS;
    Bytes attribute = attribute_find(class->attributes, "NestHost");
    if (!attribute.data || class->hidden) {
        return class;
    }
    return resolve_class(thread, class->attributes.pool, read_big_endian_16(attribute.data));
}

/* NULL when the host accepts the class. */
static const char *membership_fault(const Class *class, const Class *host) {
    if (host == class) {
        return NULL;
    }
    if (host->package != class->package) {
        return "types are in different packages";
    }
    return attribute_lists_class(host->attributes, "NestMembers", class->name)
               ? NULL
               : "current type is not listed as a nest member";
}

Class *class_nest_host(Thread *thread, Class *class) {
    Class *host = class->nest_host;
    if (host) {
        return host;
    }
    host = claimed_host(thread, class);
    if (!host) {
        if (exception_is(thread, "java/lang/VirtualMachineError")) {
            return NULL;
        }
        exception_take(thread);
    }
    host = host && !membership_fault(class, host) ? host : class;
    class->nest_host = host;
    return host;
}

/* Why a class that claims a host is its own, or NULL. */
static const char *nest_fault_text(Thread *thread, Arena *arena, Class *class) {
    Class *host = claimed_host(thread, class);
    if (!host) {
        Bytes attribute = attribute_find(class->attributes, "NestHost");
        Symbol *name = pool_name(class->attributes.pool, read_big_endian_16(attribute.data));
        Object *error = exception_take(thread);
        AUTO_FREE char *message = string_text(throwable_message(error));
        return arena_format(arena, "Nest host resolution of %s with host %s failed: %s%s%s",
                            class_name(arena, class), name->text,
                            class_name(arena, object_class(error)), message ? ": " : "",
                            message ? message : "");
    }
    const char *fault = membership_fault(class, host);
    return fault
               ? arena_format(
                     arena, "Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                     class_name(arena, class), loader_name(arena, class->loader),
                     class_name(arena, host), loader_name(arena, host->loader), fault)
               : NULL;
}

static const char *nest_faults_text(Thread *thread, Arena *arena, Class *from, Class *holder) {
    const char *first = nest_fault_text(thread, arena, from);
    const char *second = nest_fault_text(thread, arena, holder);
    if (!first && !second) {
        return "";
    }
    return arena_format(arena, ", (%s%s%s)", first ? first : "", first && second ? ", " : "",
                        second ? second : "");
}

/* ---- Members ---- */

static bool may_access_protected(const Class *from, const Class *owner, const Class *holder,
                                 unsigned access) {
    return class_extends(from, holder) &&
           (access & ACC_STATIC || class_extends(from, owner) || class_extends(owner, from));
}

/* Finding a nest's host may leave an error pending. */
static bool may_access(Thread *thread, Class *from, Class *owner, Class *holder, unsigned access) {
    if (access & ACC_PUBLIC || from == holder) {
        return true;
    }
    if (access & ACC_PRIVATE) {
        if (from->magic) {
            return true;
        }
        Class *host = class_nest_host(thread, from);
        return host && host == class_nest_host(thread, holder);
    }
    return from->package == holder->package ||
           (access & ACC_PROTECTED && may_access_protected(from, owner, holder, access)) ||
           from->magic;
}

static bool refuse_member(Thread *thread, Arena *arena, Class *from, Class *holder, unsigned access,
                          const char *member) {
    if (!thread->exception) {
        const char *nests =
            access & ACC_PRIVATE ? nest_faults_text(thread, arena, from, holder) : "";
        throw_new(thread, ILLEGAL_ACCESS, "class %s tried to access %s%s%s%s (%s)%s",
                  class_name(arena, from), access & ACC_ABSTRACT ? "abstract " : "",
                  access & ACC_PROTECTED ? "protected " : "",
                  access & ACC_PRIVATE ? "private " : "", member, class_places(arena, from, holder),
                  nests);
    }
    return false;
}

bool access_check_field(Thread *thread, Class *from, Class *owner, Field *field) {
    if (may_access(thread, from, owner, field->holder, field->access)) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    return refuse_member(
        thread, &arena, from, field->holder, field->access,
        arena_format(&arena, "field %s.%s", class_name(&arena, field->holder), field->name->text));
}

bool access_check_method(Thread *thread, Class *from, Class *owner, Method *method) {
    if ((class_is_array(owner) && method->name == SYMBOL("clone")) ||
        may_access(thread, from, owner, method->holder, method->access)) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    return refuse_member(thread, &arena, from, method->holder, method->access,
                         arena_format(&arena, "method '%s'", method_name(&arena, method)));
}

/* ---- Supertypes ---- */

static bool is_permitted(const Class *class, const Class *super) {
    if (!attribute_find(super->attributes, "PermittedSubclasses").data) {
        return true;
    }
    return class->package->module == super->package->module &&
           (class->access & ACC_PUBLIC || class->package == super->package) &&
           attribute_lists_class(super->attributes, "PermittedSubclasses", class->name);
}

static const char *module_or_unnamed(const Class *class) {
    const Symbol *name = class->package->module->name;
    return name ? name->text : "unnamed module";
}

static const char *package_or_unnamed(const Class *class) {
    const Symbol *name = class->package->name;
    return name && name->length ? name->text : "unnamed";
}

/* From JDK 25 on the message says which of is_permitted's rules is broken. */
static const char *seal_violation(Arena *arena, const Class *class, const Class *super) {
    const char *name = class_name(arena, class);
    const char *sealed = class_name(arena, super);
    if (jdk_release < 25) {
        const char *relation = !class_is_interface(super)  ? "inherit from sealed class"
                               : class_is_interface(class) ? "extend sealed interface"
                                                           : "implement sealed interface";
        return arena_format(arena, "class %s cannot %s %s", name, relation, sealed);
    }
    const char *loader = loader_name(arena, class->loader);
    const char *sealed_loader = loader_name(arena, super->loader);
    if (class->package->module != super->package->module) {
        return arena_format(arena,
                            "Failed same module check: subclass %s is in module '%s' with loader "
                            "%s, and sealed class %s is in module '%s' with loader %s",
                            name, module_or_unnamed(class), loader, sealed,
                            module_or_unnamed(super), sealed_loader);
    }
    if (!(class->access & ACC_PUBLIC) && class->package != super->package) {
        return arena_format(
            arena,
            "Failed same package check: non-public subclass %s is in package '%s' with classloader "
            "%s, and sealed class %s is in package '%s' with classloader %s",
            name, package_or_unnamed(class), loader, sealed, package_or_unnamed(super),
            sealed_loader);
    }
    return arena_format(
        arena, "Failed listed permitted subclass check: class %s is not a permitted subclass of %s",
        name, sealed);
}

static bool check_supertype_access(Thread *thread, Arena *arena, Class *class, Class *super) {
    Refusal refusal = class_refusal(class, super);
    bool interface = class_is_interface(super);
    if (refusal == REFUSAL_NOT_PUBLIC) {
        const char *role = super->access & ACC_ABSTRACT ? "abstract superclass" : "superclass";
        throw_new(thread, ILLEGAL_ACCESS, "class %s cannot access its %s %s (%s)",
                  class_name(arena, class), interface ? "superinterface" : role,
                  class_name(arena, super), class_places(arena, class, super));
    } else if (refusal) {
        throw_new(thread, ILLEGAL_ACCESS, "%s check failed: %s",
                  interface ? "superinterface" : "superclass access",
                  module_refusal_text(thread, arena, class, super, refusal));
    }
    return !refusal;
}

/* The library's reflection classes are for the accessors that it generates. */
static bool abuses_magic(const Class *class) {
    return !class->magic && known.MagicAccessorImpl &&
           class_extends(class->super, known.MagicAccessorImpl);
}

static bool check_superclass(Thread *thread, Arena *arena, Class *class) {
    Class *super = class->super;
    if (class_is_interface(super)) {
        throw_new(thread, INCOMPATIBLE_CHANGE, "class %s has interface %s as super class",
                  class_name(arena, class), class_name(arena, super));
    } else if (super->access & ACC_FINAL) {
        throw_new(thread, INCOMPATIBLE_CHANGE, "class %s cannot inherit from final class %s",
                  class_name(arena, class), class_name(arena, super));
    } else if (!is_permitted(class, super)) {
        throw_new(thread, INCOMPATIBLE_CHANGE, "%s", seal_violation(arena, class, super));
    } else if (abuses_magic(class)) {
        throw_new(thread, ILLEGAL_ACCESS,
                  "class %s loaded by %s cannot access jdk/internal/reflect superclass %s",
                  class_name(arena, class), loader_name(arena, class->loader),
                  class_name(arena, super));
    } else {
        return check_supertype_access(thread, arena, class, super);
    }
    return false;
}

static bool check_superinterface(Thread *thread, Arena *arena, Class *class, Class *interface) {
    if (!class_is_interface(interface)) {
        throw_new(thread, INCOMPATIBLE_CHANGE,
                  "class %s can not implement %s, because it is not an interface (%s)",
                  class_name(arena, class), class_name(arena, interface),
                  class_place(arena, interface));
    } else if (!is_permitted(class, interface)) {
        throw_new(thread, INCOMPATIBLE_CHANGE, "%s", seal_violation(arena, class, interface));
    } else {
        return check_supertype_access(thread, arena, class, interface);
    }
    return false;
}

/* Final methods are few, so the search starts from them. */
static const Method *overridden_final_method(const Class *class) {
    for (const Class *super = class->super; super; super = super->super) {
        for (unsigned i = 0; i < super->method_count; i++) {
            const Method *final = super->methods[i];
            if (!(final->access & ACC_FINAL) || !method_is_virtual(final) ||
                !(final->access & (ACC_PUBLIC | ACC_PROTECTED) ||
                  super->package == class->package)) {
                continue;
            }
            const Method *own = class_declared_method(class, final->name, final->descriptor);
            if (own && method_is_virtual(own)) {
                return final;
            }
        }
    }
    return NULL;
}

bool access_check_supertypes(Thread *thread, Class *class) {
    AUTO_RELEASE Arena arena = {0};
    if (class->super && !check_superclass(thread, &arena, class)) {
        return false;
    }
    for (unsigned i = 0; i < class->interface_count; i++) {
        if (!check_superinterface(thread, &arena, class, class->interfaces[i])) {
            return false;
        }
    }
    const Method *final = overridden_final_method(class);
    if (final) {
        throw_new(thread, INCOMPATIBLE_CHANGE, "class %s overrides final method %s.%s%s",
                  class_name(&arena, class), class_name(&arena, final->holder), final->name->text,
                  final->descriptor->text);
    }
    return !final;
}

bool method_is_go_between(const Method *method) {
    Class *accessor = known.MethodAccessorImpl;
    return method->traits & TRAIT_LAMBDA_FORM ||
           (accessor && class_is_subtype(method->holder, accessor)) ||
           (method->holder == known.Method && method->name == SYMBOL("invoke"));
}

bool class_allows_cloning(Class *class) {
    return class_is_subtype(class, known.Cloneable) && class->shape != SHAPE_REFERENCE;
}
