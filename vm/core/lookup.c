#include "vm/core/lookup.h"
#include "vm/core/member_table.h"

InterfaceTable *class_itable(const Class *class, const Class *interface) {
    for (InterfaceTable *table = class->itables; table->interface; table++) {
        if (table->interface == interface) {
            return table;
        }
    }
    return NULL;
}

static bool has_supertype(const Class *class, Class *super) {
    if (class_is_interface(super)) {
        return class_itable(class, super);
    }
    if (class_is_array(super)) {
        return class_is_array(class) && class_is_subtype(class->component, super->component);
    }
    return class_extends(class, super);
}

bool class_search_supertypes(Class *class, Class *super) {
    bool found = has_supertype(class, super);
    if (found) {
        atomic_store_explicit(&class->last_supertype, super, memory_order_relaxed);
    }
    return found;
}

Method *class_declared_method(const Class *class, const Symbol *name, const Symbol *descriptor) {
    if (class->method_table) {
        return member_table_find(class->method_table, name, descriptor);
    }
    for (unsigned i = 0; i < class->method_count; i++) {
        Method *method = class->methods[i];
        if (method->name == name && method->descriptor == descriptor &&
            method->presence != METHOD_REMOVED) {
            return method;
        }
    }
    return NULL;
}

Field *class_field_at(const Class *class, uint32_t offset) {
    for (Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field->offset == offset && !field_is_static(field)) {
            return field;
        }
    }
    return NULL;
}

Field *class_declared_field(const Class *class, const Symbol *name, const Symbol *descriptor) {
    if (class->field_table) {
        return member_table_find(class->field_table, name, descriptor);
    }
    for (Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field->name == name && field->descriptor == descriptor) {
            return field;
        }
    }
    return NULL;
}

/* An interface's itables list its ancestors once each, in the order of a depth-first search. */
static Field *find_constant(const Class *interface, const Symbol *name, const Symbol *descriptor) {
    Field *field = class_declared_field(interface, name, descriptor);
    for (const InterfaceTable *table = interface->itables; !field && table->interface; table++) {
        field = class_declared_field(table->interface, name, descriptor);
    }
    return field;
}

Field *class_find_field(Class *class, const Symbol *name, const Symbol *descriptor) {
    Field *field = NULL;
    for (; class && !field; class = class->super) {
        field = class_declared_field(class, name, descriptor);
        for (unsigned i = 0; !field && i < class->interface_count; i++) {
            field = find_constant(class->interfaces[i], name, descriptor);
        }
    }
    return field;
}

Method *class_inheritable_method(const Class *class, const Symbol *name, const Symbol *descriptor) {
    Method *method = class_declared_method(class, name, descriptor);
    return method && !(method->access & (ACC_STATIC | ACC_PRIVATE)) ? method : NULL;
}

static bool is_redeclared_below(const Class *class, const Method *method) {
    for (const InterfaceTable *table = class->itables; table->interface; table++) {
        if (class_itable(table->interface, method->holder) &&
            class_inheritable_method(table->interface, method->name, method->descriptor)) {
            return true;
        }
    }
    return false;
}

Inherited class_search_interfaces(const Class *class, const Symbol *name,
                                  const Symbol *descriptor) {
    Inherited found = {0};
    for (const InterfaceTable *table = class->itables; table->interface; table++) {
        Method *method = class_inheritable_method(table->interface, name, descriptor);
        if (!method || is_redeclared_below(class, method)) {
            continue;
        }
        found.any = found.any ? found.any : method;
        if (!(method->access & ACC_ABSTRACT)) {
            if (found.concrete) {
                found.conflicting = method;
            } else {
                found.concrete = method;
            }
        }
    }
    return found;
}

Method *class_find_method(Class *class, const Symbol *name, const Symbol *descriptor) {
    for (const Class *holder = class; holder; holder = holder->super) {
        Method *method = class_declared_method(holder, name, descriptor);
        /* An interface inherits only Object's public instance methods. */
        if (method && (holder == class || !class_is_interface(class) ||
                       (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC)) {
            return method;
        }
    }
    Inherited found = class_search_interfaces(class, name, descriptor);
    return found.concrete ? found.concrete : found.any;
}
