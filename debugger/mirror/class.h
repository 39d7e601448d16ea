/* Loaded classes, their fields and their place in the hierarchy. */
#pragma once

#include "debugger/mirror/mirror.h"
#include "debugger/support/words.h"

typedef VECTOR(ClassMirror *) ClassList;
typedef VECTOR(FieldMirror *) FieldList;
typedef VECTOR(MethodMirror *) MethodList;

typedef enum ClassKind { CLASS_KIND_CLASS = 1, CLASS_KIND_INTERFACE, CLASS_KIND_ARRAY } ClassKind;

struct ClassMirror {
    Debuggee *debuggee;
    uint64_t id;
    ClassKind kind;
    const char *descriptor; /* "La/B$C;", "[I" */
    const char *name;       /* "a.B$C", "int[]" */
    bool is_library;
    struct ClassDetails *details;
};

struct FieldMirror {
    ClassMirror *owner;
    uint64_t id;
    const char *name;
    const char *descriptor;
    const char *generic; /* the generic signature, or "" */
    uint32_t modifiers;
    uint16_t constant; /* of a class file's field: the pool index of its ConstantValue, or 0 */
};

/* Here and in class_introduce, `kind` is zero if the VM has not told it. */
ClassMirror *class_by_id(Debuggee *debuggee, ClassKind kind, uint64_t id);
/* One for each loader that has defined a class of this descriptor. Loads nothing. */
ClassList classes_by_descriptor(Debuggee *debuggee, const char *descriptor);
/* The loaded class that `descriptor` means in `context`'s code, which may be NULL; or NULL. */
ClassMirror *class_find(Debuggee *debuggee, const char *descriptor, ClassMirror *context);
ClassList classes_all(Debuggee *debuggee);
/* The loaded classes that a user may mean by "Entry", "Map.Entry" or "java.util.Map$Entry". */
ClassList classes_named(Debuggee *debuggee, const char *typed);
bool class_name_matches(const char *binary_name, const char *typed);
bool classes_have_name(ClassList classes, const char *name);
void classes_sort(ClassList *classes);
/* What follows the package. */
const char *class_simple_name(const ClassMirror *class);

/* NULL for Object and for interfaces; Object for arrays. */
ClassMirror *class_super(ClassMirror *class);
ClassList class_interfaces(ClassMirror *class);
/* The type parameters and supertypes, as in a Signature attribute, also for a class that has none.
   A class that was read from a class file tells its supertypes in this way only. */
const char *class_signature(ClassMirror *class);
/* Whether it is, extends or implements that class. */
bool class_is_subtype(ClassMirror *class, const char *descriptor);
ObjectHandle class_loader(ClassMirror *class);
uint32_t class_modifiers(ClassMirror *class);
/* JDWP's ClassStatus bits, read afresh. */
uint32_t class_status(ClassMirror *class);
/* NULL when the class file does not say. */
const char *class_source_file(ClassMirror *class);
/* The name of the class's source file: from the class file, or else guessed from its own. */
const char *source_name(ClassMirror *class);
/* The same, within the folders of its package. */
const char *source_key(ClassMirror *class);
/* The java.lang.Class instance, and back. */
ObjectHandle class_object(ClassMirror *class);
ClassMirror *class_reflected_by(Debuggee *debuggee, ObjectHandle class_instance);

/* Declared members only, in the order of the class file. */
FieldList class_fields(ClassMirror *class);
MethodList class_methods(ClassMirror *class);
WordList class_method_names(ClassMirror *class);
/* Declared or inherited, static or not; NULL when there is none. */
FieldMirror *class_find_field(ClassMirror *class, const char *name);
MethodMirror *class_find_method(ClassMirror *class, const char *name, const char *descriptor);
/* Inherited ones first. */
FieldList class_instance_fields(ClassMirror *class);

Datum static_read(const FieldMirror *field);
void static_write(const FieldMirror *field, Datum value);

/* Enters a class whose descriptor came with its id. */
ClassMirror *class_introduce(Debuggee *debuggee, ClassKind kind, uint64_t id,
                             const char *descriptor);
/* Fetches what class_source_file needs for all of them in one round trip. */
void classes_fetch_source_files(ClassList classes);
/* After the class has been redefined. Mirrors of its methods go on describing the old code.
   An agent's change leaves the source as it was; the user's edit does not. */
void class_forget_code(ClassMirror *class, bool was_edited);
/* On Vitro: the replaced methods in which frames have been seen since the class last changed. */
MethodList class_old_methods(const ClassMirror *class);
