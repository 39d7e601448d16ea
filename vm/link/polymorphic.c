#include "vm/link/polymorphic.h"

#include "vm/heap/metaspace.h"
#include "vm/host/mutex.h"
#include "vm/library/known.h"
#include "vm/link/hooks.h"
#include "vm/link/resolve.h"

bool method_is_polymorphic(const Method *method) {
    return (method->holder == known.MethodHandle || method->holder == known.VarHandle) &&
           (method->access & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS);
}

static MethodEntry plumbing_entry(const Symbol *name) {
    if (name == SYMBOL("invokeBasic")) {
        return ENTRY_INVOKE_BASIC;
    }
    if (name == SYMBOL("linkToNative")) {
        return ENTRY_BUILTIN;
    }
    if (name == SYMBOL("linkToStatic") || name == SYMBOL("linkToSpecial")) {
        return ENTRY_LINK_DIRECT;
    }
    return name == SYMBOL("linkToVirtual") || name == SYMBOL("linkToInterface") ? ENTRY_LINK_VIRTUAL
                                                                                : ENTRY_UNPREPARED;
}

bool method_needs_linking(const Method *method) {
    return method_is_polymorphic(method) && !method_is_static(method) &&
           plumbing_entry(method->name) == ENTRY_UNPREPARED;
}

Method *polymorphic_instance(Method *declared, Symbol *descriptor) {
    if (plumbing_entry(declared->name) == ENTRY_UNPREPARED) {
        return declared;
    }
    static Table by_declaration; /* -> Table of descriptor -> Method */
    static Mutex lock = MUTEX(POLYMORPHIC_METHODS);
    mutex_lock(&lock);
    Table *by_descriptor = table_get(&by_declaration, (uintptr_t)declared);
    if (!by_descriptor) {
        table_put(&by_declaration, (uintptr_t)declared,
                  by_descriptor = allocate_zeroed(sizeof(Table)));
    }
    Method *method = table_get(by_descriptor, (uintptr_t)descriptor);
    if (!method) {
        method = memcpy(METASPACE_ARRAY(declared->holder, Method, 1), declared, sizeof *method);
        method->entry = plumbing_entry(declared->name);
        if (method->entry == ENTRY_BUILTIN) {
            method->builtin = foreign_downcall;
            method->traits |= TRAIT_HIDDEN;
        }
        method->descriptor = symbol_keep(descriptor);
        method->result = type_of_letter(*descriptor_result(descriptor->text));
        method->argument_slots =
            descriptor_argument_slots(descriptor->text) + !method_is_static(declared);
        table_put(by_descriptor, (uintptr_t)descriptor, method);
    }
    mutex_unlock(&lock);
    return method;
}

Method *polymorphic_find(const Class *owner, const Symbol *name) {
    for (unsigned i = 0;
         (owner == known.MethodHandle || owner == known.VarHandle) && i < owner->method_count;
         i++) {
        if (owner->methods[i]->name == name && method_is_polymorphic(owner->methods[i])) {
            return owner->methods[i];
        }
    }
    return NULL;
}
