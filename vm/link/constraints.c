#include "vm/link/constraints.h"

#include <string.h>

#include "vm/core/names.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/whereabouts.h"
#include "vm/runtime/exception.h"

#define LINKAGE_ERROR "java/lang/LinkageError"

/* A loader is in at most one constraint for a name. */
typedef struct Constraint {
    struct Constraint *next; /* for the same name */
    Symbol *name;
    Class *class; /* NULL until one of the loaders has a class of this name */
    VECTOR(const Loader *) loaders;
} Constraint;

static Table constraints; /* Symbol -> Constraint; guarded by loaders_lock */

static Constraint *find_constraint(const Symbol *name, const Loader *loader) {
    for (Constraint *constraint = table_get(&constraints, (uintptr_t)name); constraint;
         constraint = constraint->next) {
        VECTOR_EACH (member, &constraint->loaders) {
            if (*member == loader) {
                return constraint;
            }
        }
    }
    return NULL;
}

/* An emptied constraint stays in its list until the next unloading, and may be used again. */
static Constraint *empty_constraint(const Symbol *name) {
    Constraint *first = table_get(&constraints, (uintptr_t)name);
    for (Constraint *constraint = first; constraint; constraint = constraint->next) {
        if (!constraint->loaders.count) {
            return constraint;
        }
    }
    Constraint *constraint = allocate_zeroed(sizeof *constraint);
    *constraint = (Constraint){.next = first, .name = symbol_keep(name)};
    table_put(&constraints, (uintptr_t)name, constraint);
    return constraint;
}

static void absorb(Constraint *joint, Constraint *other, const Loader *loader) {
    if (!other) {
        VECTOR_PUSH(&joint->loaders, loader);
    } else if (other != joint) {
        VECTOR_EACH (member, &other->loaders) {
            VECTOR_PUSH(&joint->loaders, *member);
        }
        VECTOR_FREE(&other->loaders);
    }
}

static bool constrain(const Symbol *name, const Loader *first, const Loader *second) {
    Class *first_class = table_get(&first->classes, (uintptr_t)name);
    Class *second_class = table_get(&second->classes, (uintptr_t)name);
    if (first_class && second_class) {
        return first_class == second_class;
    }
    Constraint *first_set = find_constraint(name, first);
    Constraint *second_set = find_constraint(name, second);
    first_class = first_class || !first_set ? first_class : first_set->class;
    second_class = second_class || !second_set ? second_class : second_set->class;
    if (first_class && second_class && first_class != second_class) {
        return false;
    }
    Constraint *joint = first_set ? first_set : second_set ? second_set : empty_constraint(name);
    absorb(joint, first_set, first);
    absorb(joint, second_set, second);
    joint->class = first_class ? first_class : second_class;
    return true;
}

/* The next class name in a descriptor on which loaders could disagree, or NULL. Only the JDK's own
   loaders define classes under java/. */
static const char *next_open_name(const char *rest) {
    while ((rest = strchr(rest, 'L')) && starts_with(++rest, "java/")) {
        rest = strchr(rest, ';');
    }
    return rest;
}

/* The first class in the descriptor on which the two classes' loaders disagree, borrowed; or NULL.
 */
static Symbol *disputed_name(const Symbol *descriptor, const Class *first, const Class *second) {
    if (first->loader == second->loader) {
        return NULL;
    }
    for (const char *next = descriptor->text; (next = next_open_name(next));) {
        Symbol *name = symbol_borrow(next, strcspn(next, ";"));
        mutex_lock(&loaders_lock);
        bool agreed = constrain(name, first->loader, second->loader);
        mutex_unlock(&loaders_lock);
        if (!agreed) {
            return name;
        }
        next += name->length;
        symbol_release(name);
    }
    return NULL;
}

static const char *both_places(Arena *arena, const Class *first, const Class *second) {
    return arena_format(arena, "(%s; %s)", class_place_with_parent(arena, first),
                        class_place_with_parent(arena, second));
}

bool constraints_check_field(Thread *thread, Class *from, Field *field) {
    Class *holder = field->holder;
    AUTO_SYMBOL Symbol *disputed = disputed_name(field->descriptor, from, holder);
    if (disputed) {
        AUTO_RELEASE Arena arena = {0};
        const char *type = dotted_name(
            &arena, field->descriptor->text[0] == '[' ? field->descriptor->text : disputed->text);
        throw_new(thread, LINKAGE_ERROR,
                  "loader constraint violation: when resolving field \"%s\" of type %s, the class "
                  "loader %s of the current class, %s, and the class loader %s for the field's "
                  "defining %s, %s, have different Class objects for type %s %s",
                  field->name->text, type, loader_name(&arena, from->loader),
                  class_name(&arena, from), loader_name(&arena, holder->loader), class_sort(holder),
                  class_name(&arena, holder), type, both_places(&arena, from, holder));
    }
    return !disputed;
}

bool constraints_check_method(Thread *thread, Class *from, Method *method) {
    Class *holder = method->holder;
    AUTO_SYMBOL Symbol *disputed = disputed_name(method->descriptor, from, holder);
    if (disputed) {
        AUTO_RELEASE Arena arena = {0};
        throw_new(
            thread, LINKAGE_ERROR,
            "loader constraint violation: when resolving %smethod '%s' the class loader %s "
            "of the current class, %s, and the class loader %s for the method's defining "
            "class, %s, have different Class objects for the type %s used in the signature %s",
            class_is_interface(holder) ? "interface " : "", method_name(&arena, method),
            loader_name(&arena, from->loader), from->name->text,
            loader_name(&arena, holder->loader), holder->name->text, disputed->text,
            both_places(&arena, from, holder));
    }
    return !disputed;
}

bool constraints_check_override(Thread *thread, Class *class, Method *method, Method *overridden) {
    Class *holder = method->holder;
    Class *super = overridden->holder;
    AUTO_SYMBOL Symbol *disputed = disputed_name(method->descriptor, holder, super);
    if (!disputed) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    const char *type = dotted_name(&arena, disputed->text);
    if (class_is_interface(super)) {
        throw_new(thread, LINKAGE_ERROR,
                  "loader constraint violation in interface itable initialization for class %s: "
                  "when selecting method '%s' the class loader %s for super interface %s, and the "
                  "class loader %s of the selected method's %s, %s have different Class objects "
                  "for the type %s used in the signature %s",
                  class_name(&arena, class), method_name(&arena, overridden),
                  loader_name(&arena, super->loader), class_name(&arena, super),
                  loader_name(&arena, holder->loader), class_sort(holder),
                  class_name(&arena, holder), type, both_places(&arena, super, holder));
    } else {
        throw_new(thread, LINKAGE_ERROR,
                  "loader constraint violation for class %s: when selecting overriding method '%s' "
                  "the class loader %s of the selected method's type %s, and the class loader %s "
                  "for its super type %s have different Class objects for the type %s used in the "
                  "signature %s",
                  class_name(&arena, class), method_name(&arena, method),
                  loader_name(&arena, holder->loader), class_name(&arena, holder),
                  loader_name(&arena, super->loader), class_name(&arena, super), type,
                  both_places(&arena, holder, super));
    }
    return false;
}

/* Selection is otherwise lazy, so it is done here only where two loaders may meet. */
static bool check_interface(Thread *thread, Class *class, const Class *interface) {
    for (unsigned i = 0; i < interface->method_count; i++) {
        Method *method = interface->methods[i];
        if (method->table_index != NOT_IN_TABLE && next_open_name(method->descriptor->text)) {
            Method *selected = method_select_quietly(class, method);
            if (selected && !constraints_check_override(thread, class, selected, method)) {
                return false;
            }
        }
    }
    return true;
}

static bool inherits_foreign_code(const Class *class) {
    for (const Class *super = class->super; super && super->super; super = super->super) {
        if (super->loader != class->loader) {
            return true;
        }
    }
    return false;
}

bool constraints_check_interfaces(Thread *thread, Class *class) {
    bool mixed = inherits_foreign_code(class);
    for (const InterfaceTable *table = class->itables; table->interface; table++) {
        if ((mixed || table->interface->loader != class->loader) &&
            !check_interface(thread, class, table->interface)) {
            return false;
        }
    }
    return true;
}

char *constraints_admit(Loader *loader, Class *class) {
    Constraint *constraint = find_constraint(class->name, loader);
    if (!constraint) {
        return NULL;
    }
    const Class *agreed = constraint->class;
    if (!agreed || agreed == class) {
        constraint->class = class;
        return NULL;
    }
    AUTO_RELEASE Arena arena = {0};
    return format_string("loader constraint violation: loader %s wants to load %s %s. A different "
                         "%s with the same name was previously loaded by %s. (%s)",
                         loader_name(&arena, loader), class_sort(class), class_name(&arena, class),
                         class_sort(agreed), loader_name(&arena, agreed->loader),
                         class_place_with_parent(&arena, agreed));
}

/* False when nothing is left to agree on. */
static bool forget_dead(Constraint *constraint) {
    for (size_t i = constraint->loaders.count; i--;) {
        if (loader_is_dead(constraint->loaders.items[i])) {
            VECTOR_SWAP_REMOVE(&constraint->loaders, i);
        }
    }
    if (constraint->class && !constraint->class->marked) {
        constraint->class = NULL;
    }
    return constraint->loaders.count > 1;
}

void constraints_forget_dead(void) {
    Table kept = {0};
    TABLE_EACH (entry, &constraints) {
        for (Constraint *next = entry->value, *constraint; (constraint = next);) {
            next = constraint->next;
            if (forget_dead(constraint)) {
                constraint->next = table_get(&kept, entry->key);
                table_put(&kept, entry->key, constraint);
            } else {
                symbol_release(constraint->name);
                VECTOR_FREE(&constraint->loaders);
                free(constraint);
            }
        }
    }
    table_free(&constraints);
    constraints = kept;
}
