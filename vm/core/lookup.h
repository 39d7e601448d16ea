/* Subtyping, and the search for members (JVMS 5.4.3). Nothing here loads, throws or collects. */
#pragma once

#include "vm/core/object.h"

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
/* The instance field that the class declares there. */
Field *class_field_at(const Class *class, uint32_t offset);
/* The searches of JVMS 5.4.3.2 to 5.4.3.4, through supertypes, with no checks. */
Method *class_find_method(Class *class, const Symbol *name, const Symbol *descriptor);
Field *class_find_field(Class *class, const Symbol *name, const Symbol *descriptor);

/* NULL unless the class implements the interface. */
InterfaceTable *class_itable(const Class *class, const Class *interface);
/* A declared method that is neither static nor private. */
Method *class_inheritable_method(const Class *class, const Symbol *name, const Symbol *descriptor);

/* What the maximally specific superinterface methods come to. */
typedef struct Inherited {
    Method *any;
    Method *concrete;
    Method *conflicting; /* a second concrete one */
} Inherited;

Inherited class_search_interfaces(const Class *class, const Symbol *name, const Symbol *descriptor);
