/* Java's rules for subtypes, fields and overloads, over the host's classes. */
#pragma once

#include "protocol/bytecode/class_format.h"
#include "protocol/expression/host.h"

#define OBJECT_DESCRIPTOR "Ljava/lang/Object;"
#define STRING_DESCRIPTOR "Ljava/lang/String;"
#define CLASS_DESCRIPTOR "Ljava/lang/Class;"
#define ENUM_DESCRIPTOR "Ljava/lang/Enum;"
/* The type of the literal. No class can have this name in Java. */
#define NULL_DESCRIPTOR "Lnull;"

typedef struct JavaType {
    const char *descriptor;
    HostClass *class; /* NULL if it has to be found by its name */
} JavaType;

const char *primitive_descriptor(Type type);
const char *box_descriptor(Type type);
/* The primitive that the descriptor is, or that its class boxes; 0 for any other. */
Type unboxed_type(const char *descriptor);
/* The binary name, for messages. */
const char *lookup_type_name(Evaluation *evaluation, const char *descriptor);

/* The class itself, or the superclass or interface of it that has this descriptor; or NULL. */
HostClass *lookup_ancestor(Evaluation *evaluation, HostClass *class, const char *descriptor);
/* Among reference types. Unless `user` is NULL, a namesake of the class that `user` means by the
   descriptor, from another loader, does not count. */
bool lookup_is_subtype(Evaluation *evaluation, JavaType type, const char *descriptor,
                       HostClass *user);
/* Declared or inherited, static or not. False, and no failure, if there is none. */
bool lookup_field(Evaluation *evaluation, HostClass *class, const char *name, HostMember *field);

typedef enum Selection {
    SELECTION_NO_SUCH_NAME,
    SELECTION_NONE_APPLIES,
    SELECTION_AMBIGUOUS,
    SELECTION_FOUND,
} Selection;

typedef struct Overload {
    HostMember method;
    const char **parameters; /* descriptors */
    size_t parameter_count;
    bool collects_varargs;
} Overload;

/* The one that the class itself declares. False, and no failure, if there is none. */
bool lookup_method(Evaluation *evaluation, HostClass *class, const char *name,
                   const char *descriptor, Overload *found);
/* For a call that static types do not determine. Chooses by erased types: without boxing, then with
   it, then with variable arity. Methods that the frame's code could not call are tried last. */
Selection lookup_overload(Evaluation *evaluation, HostClass *class, const char *name,
                          const JavaType *arguments, size_t count, Overload *chosen);
/* Fails with the reason for a selection other than SELECTION_FOUND. */
bool lookup_explain(Evaluation *evaluation, Selection selection, HostClass *class, const char *name,
                    const JavaType *arguments, size_t count);
