/* From a loaded class to a usable one: linking, initialisation, subtyping, lookup and dispatch. */
#pragma once

#include "vm/heap/object.h"

/* Verifies the class and its supertypes, and builds their dispatch tables. */
bool class_link(Thread *thread, Class *class);
/* Also succeeds while this very thread is running the initialiser. */
bool class_initialize_slowly(Thread *thread, Class *class);

static inline bool class_is_initialized(const Class *class) {
    return atomic_load_explicit(&class->state, memory_order_acquire) == CLASS_INITIALIZED;
}

static inline bool class_initialize(Thread *thread, Class *class) {
    return class_is_initialized(class) || class_initialize_slowly(thread, class);
}

/* Initialises the class and allocates; refuses abstract ones with `error_class`. */
Object *class_instantiate(Thread *thread, Class *class, const char *error_class);
bool class_check_instantiable(Thread *thread, const Class *class, const char *error_class);

bool class_search_supertypes(Class *class, Class *super);

static inline bool class_is_subtype(Class *class, Class *super) {
    if (super->display_index < DISPLAY_SIZE) {
        return class->display[super->display_index] == super;
    }
    return class == super ||
           atomic_load_explicit(&class->last_supertype, memory_order_relaxed) == super ||
           class_search_supertypes(class, super);
}

/* False for null. */
static inline bool object_is_instance(const Object *object, Class *class) {
    return object && class_is_subtype(object_class(object), class);
}

/* Declared by this very class. */
Method *class_declared_method(const Class *class, const Symbol *name, const Symbol *descriptor);
Field *class_declared_field(const Class *class, const Symbol *name, const Symbol *descriptor);
/* The searches of JVMS 5.4.3.2 to 5.4.3.4, through supertypes, with no checks. */
Method *class_find_method(Class *class, const Symbol *name, const Symbol *descriptor);
Field *class_find_field(Class *class, const Symbol *name, const Symbol *descriptor);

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
/* The same, throwing that error. It collects only in order to throw. */
Method *method_select(Thread *thread, Class *receiver, Method *method);

void throw_not_implemented(Thread *thread, const Class *receiver, const Class *interface);
void throw_abstract_method(Thread *thread, const Class *receiver, const Method *method);
void throw_no_such_method(Thread *thread, const Class *owner, const Symbol *name,
                          const Symbol *descriptor);
/* Throws when `class` inherits several default methods like this one. */
bool method_check_unambiguous(Thread *thread, const Class *class, const Method *method);
