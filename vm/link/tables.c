/* The tables that subtype checks and calls go through: the display, itables and the vtable. */
#include "vm/heap/metaspace.h"
#include "vm/link/constraints.h"
#include "vm/link/layout.h"
#include "vm/link/link.h"

/* ---- Supertypes ---- */

static size_t count_interfaces(const Class *class) {
    size_t count = 0;
    while (class && class->itables[count].interface) {
        count++;
    }
    return count;
}

static void add_interface(Class *class, Class *interface) {
    InterfaceTable *table = class->itables;
    while (table->interface && table->interface != interface) {
        table++;
    }
    table->interface = interface;
}

static void add_interfaces_of(Class *class, const Class *super) {
    for (size_t i = 0; super && super->itables[i].interface; i++) {
        add_interface(class, super->itables[i].interface);
    }
}

static void list_interfaces(Class *class) {
    size_t most = count_interfaces(class->super);
    for (unsigned i = 0; i < class->interface_count; i++) {
        most += 1 + count_interfaces(class->interfaces[i]);
    }
    class->itables = ARENA_ARRAY(&class->arena, InterfaceTable, most + 1);
    for (unsigned i = 0; i < class->interface_count; i++) {
        add_interface(class, class->interfaces[i]);
        add_interfaces_of(class, class->interfaces[i]);
    }
    add_interfaces_of(class, class->super);
}

/* A class's methods get their places later, with its vtable. */
static void reset_table_indexes(const Class *class) {
    for (int32_t i = 0; i < class->method_count; i++) {
        class->methods[i]->table_index =
            class_is_interface(class) && method_is_virtual(class->methods[i]) ? i : NOT_IN_TABLE;
    }
}

void layout_supertypes(Class *class) {
    const Class *super = class->super;
    if (super) {
        memcpy(class->display, super->display, sizeof class->display);
    }
    class->display_index = class_is_interface(class) ? DISPLAY_SIZE
                           : super ? SMALLER(super->display_index + 1, DISPLAY_SIZE)
                                   : 0;
    if (class->display_index < DISPLAY_SIZE) {
        class->display[class->display_index] = class;
    }
    list_interfaces(class);
    reset_table_indexes(class);
}

/* ---- Virtual methods ---- */

static bool is_package_private(const Method *method) {
    return !(method->access & (ACC_PUBLIC | ACC_PROTECTED));
}

/* Overriding is transitive (JVMS 5.4.5), so once a slot has held a public or protected method, a
   class of any package overrides it, even if the slot's latest method is package-private. */
static bool is_open_to_all_packages(const Class *class, uint32_t slot) {
    for (; class && slot < class->vtable_length; class = class->super) {
        if (!is_package_private(class->vtable[slot])) {
            return true;
        }
    }
    return false;
}

static bool needs_slot(const Method *method) {
    return method_is_virtual(method) && !((method->access | method->holder->access) & ACC_FINAL);
}

static void inherit_slot(Class *class, uint32_t slot) {
    Method *inherited = class->super->vtable[slot];
    Method *method = class_declared_method(class, inherited->name, inherited->descriptor);
    bool open = method && is_open_to_all_packages(class->super, slot);
    if (!method || !method_is_virtual(method) ||
        !(open || inherited->holder->package == class->package)) {
        class->vtable[slot] = inherited;
        return;
    }
    class->vtable[slot] = method;
    /* Calls that name a method go through one slot, which only its own overrides may change. */
    if (needs_slot(method) && !(open && is_package_private(method))) {
        method->table_index = (int32_t)slot;
    }
}

static void fill_vtable(Class *class) {
    uint32_t inherited_length = class->vtable_length;
    class->vtable = METASPACE_ARRAY(
        class, Method *, inherited_length + (class->access & ACC_FINAL ? 0 : class->method_count));
    for (uint32_t slot = 0; slot < inherited_length; slot++) {
        inherit_slot(class, slot);
    }
    for (unsigned i = 0; i < class->method_count; i++) {
        Method *method = class->methods[i];
        if (needs_slot(method) && method->table_index == NOT_IN_TABLE) {
            method->table_index = (int32_t) class->vtable_length++;
            class->vtable[method->table_index] = method;
        }
    }
}

void layout_dispatch_tables(Class *class) {
    reset_table_indexes(class);
    class->vtable_length = class->super ? class->super->vtable_length : 0;
    if (class_is_interface(class) || class_is_array(class)) {
        class->vtable = class->super->vtable;
        return;
    }
    fill_vtable(class);
    bool has_instances = !(class->access & ACC_ABSTRACT);
    for (InterfaceTable *table = class->itables; has_instances && table->interface; table++) {
        table->methods = METASPACE_ARRAY(class, Method * _Atomic, table->interface->method_count);
    }
}

bool layout_vtable(Thread *thread, Class *class) {
    layout_dispatch_tables(class);
    if (class_is_interface(class)) {
        return true;
    }
    for (uint32_t slot = 0; class->super && slot < class->super->vtable_length; slot++) {
        Method *method = class->vtable[slot];
        Method *inherited = class->super->vtable[slot];
        if (method != inherited && inherited->holder->loader != class->loader &&
            !constraints_check_override(thread, class, method, inherited)) {
            return false;
        }
    }
    return constraints_check_interfaces(thread, class);
}
