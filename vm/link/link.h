/* From a loaded class to a usable one: linking, initialisation and dispatch. */
#pragma once

#include "vm/core/lookup.h"
#include "vm/core/object.h"
#include "vm/runtime/classes.h"

/* Verifies the class and its supertypes, and builds their dispatch tables. */
bool class_link(Thread *thread, Class *class);

/* Initialises the class and allocates; refuses abstract ones with `error_class`. */
Object *class_instantiate(Thread *thread, Class *class, const char *error_class);
bool class_check_instantiable(Thread *thread, const Class *class, const char *error_class);

/* The inherited method that takes the place of one that a hot swap has removed, or NULL. */
Method *method_successor(const Method *removed);

/* What a virtual or interface call of `method` runs on an instance of the linked class `receiver`.
   NULL when an interface's table has no answer yet, or the call is an error. */
static inline Method *method_try_select(const Class *receiver, Method *method) {
    if (method->table_index == NOT_IN_TABLE) {
        return method;
    }
    if (!class_is_interface(method->holder)) {
        return receiver->vtable[method->table_index];
    }
    for (const InterfaceTable *table = receiver->itables; table->interface; table++) {
        if (table->interface == method->holder) {
            return atomic_load_explicit(&table->methods[method->table_index], memory_order_relaxed);
        }
    }
    return NULL;
}

/* The same, filling the interface's table; NULL only when the call is an error. */
Method *method_select_quietly(Class *receiver, Method *method);

/* The receiver of an invokespecial must be of the calling class. For an interface the verifier does
   not prove that, so the call must check it. */
bool call_checks_receiver(const Class *caller, Opcode opcode, const Method *method);
void throw_unrelated_receiver(Thread *thread, const Class *receiver, const Class *caller);
void throw_not_implemented(Thread *thread, const Class *receiver, const Class *interface);
void throw_abstract_method(Thread *thread, const Class *receiver, const Method *method);
void throw_no_such_method(Thread *thread, const Class *owner, const Symbol *name,
                          const Symbol *descriptor);
/* Throws when `class` inherits several default methods like this one. */
bool method_check_unambiguous(Thread *thread, const Class *class, const Method *method);
