/* The classes and fields of known_table.h, once they are loaded. Only vm/library and vm/jdk read
   `offsets`; all other code goes through the accessors of fields.h and thread_fields.h. */
#pragma once

#include "vm/core/object.h"
#include "vm/library/known_table.h"
#include "vm/options/release.h"

/* Each is NULL until the boot loader has loaded it. */
extern struct KnownClasses {
#define X(name, package) Class *name;
    KNOWN_CLASSES(X)
#undef X
} known;

/* Each is set when its class is loaded, so before there is an instance to use it on. A static
   field's is an offset in its class's mirror. One that this release lacks stays 0. */
extern struct KnownOffsets {
#define X(class, field, ...) uint32_t class##_##field;
    KNOWN_FIELDS(X)
    INJECTED_FIELDS(X)
#undef X
} offsets;

/* For the layout of a boot class: its entry in `known`, or NULL. */
Class **known_entry(const Symbol *name);

typedef struct InjectedField {
    Type type;
    uint32_t *offset;
} InjectedField;

enum { MOST_INJECTED_FIELDS = 8 };

unsigned known_injected_fields(Class **entry, InjectedField *fields);
/* Fills the entry and the offsets of its fields. */
void known_record(Class **entry, Class *class);

static inline Object *class_mirror(const Class *class) {
    return *class->mirror;
}

static inline Class *mirror_class(const Object *mirror) {
    return FIELD(Class *, mirror, offsets.Class_class);
}

/* The Method of a resolved MemberName. For a field it holds the Field instead. */
static inline Method *member_name_target(const Object *member_name) {
    return FIELD(Method *, member_name, offsets.MemberName_target);
}

/* Where invokeBasic continues. */
static inline Method *method_handle_entry(const Object *handle) {
    Object *form = object_get(handle, offsets.MethodHandle_form);
    return member_name_target(object_get(form, offsets.LambdaForm_vmentry));
}

/* The internal name of an entry of `known`. */
const char *known_name(Class *const *entry);

/* The array in which a digest's own code expands a block; NULL if that class has none. */
const Field *digest_scratch_field(const Class *digest);
