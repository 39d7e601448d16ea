/* Java's static types (JLS chapter 4), in scratch memory. signature.c reads them from class files,
   subtyping.c relates them, and inference.c solves for the type arguments of a call. */
#pragma once

#include "debugger/expression/known_classes.h"

typedef enum TypeKind {
    KIND_UNKNOWN,   /* Java gives it no type, as with $name; the value decides */
    KIND_ERASED,    /* Java's type lies at or below `descriptor`, but no class file keeps it */
    KIND_PRIMITIVE, /* void too */
    KIND_NULL,
    KIND_CLASS,
    KIND_ARRAY,
    KIND_VARIABLE, /* a type parameter, or a captured wildcard; equal only to itself */
    KIND_WILDCARD,
    KIND_INTERSECTION,
    KIND_INFERRED, /* an inference variable */
} TypeKind;

typedef enum BoundKind { BOUND_EQUAL, BOUND_LOWER, BOUND_UPPER, BOUND_KINDS } BoundKind;

typedef struct SourceType SourceType;
typedef VECTOR(SourceType *) TypeList;

struct SourceType {
    TypeKind kind;
    const char *descriptor; /* of a class, a primitive or null */
    ClassMirror *class;     /* once it has been looked up */
    /* A class's type arguments, or an intersection's members. A generic class with none is raw,
       unless it has a `filler` to stand for each. */
    TypeList arguments;
    SourceType *filler;
    SourceType *outer; /* the type of an inner class's enclosing instance, if it matters */
    SourceType *component;
    SourceType *upper; /* of a variable or a wildcard; never NULL */
    SourceType *lower; /* may be NULL */
    bool is_super;     /* it is the type of `super`, through which protected members are reached */
    /* Of an inference variable. */
    TypeList bounds[BOUND_KINDS];
    SourceType *solution;
    bool is_being_solved;
};

/* What the names of type variables stand for, innermost first. */
typedef struct Substitution {
    const char *name;
    SourceType *type;
    const struct Substitution *next;
} Substitution;

typedef struct TypeSystem {
    ClassScope *classes;
    /* The type parameters around the expression, once signature.c has needed them. */
    const Substitution *in_scope;
    bool knows_scope;
    VECTOR(TypeList *) trail; /* the lists of bounds that were added to, for undoing */
    bool was_unchecked;       /* a raw type has passed for a parameterised one */
    bool ignores_arguments;   /* type arguments give bounds, but never make a test fail */
    unsigned depth;
    size_t steps;
} TypeSystem;

/* ---- types.c ---- */

SourceType *type_new(TypeKind kind, const char *descriptor);
SourceType *type_unknown(void);
SourceType *type_object(void);
SourceType *type_primitive(Type type);
SourceType *type_array_of(SourceType *component);
SourceType *type_wildcard(SourceType *upper, SourceType *lower);
/* Raw if `filler` is NULL. The empty descriptor gives the unknown type. */
SourceType *type_from_descriptor(const char *descriptor, SourceType *filler);
SourceType *type_of_class(ClassMirror *class, SourceType *filler);

/* An inference variable's solution if it has one, and otherwise the type itself. */
SourceType *type_resolved(SourceType *type);
/* Whether it is unknown or erased. */
bool type_is_vague(SourceType *type);
const char *type_erasure(SourceType *type);
/* For type_from_signature, in a later expression. NULL if the type is not wholly known. */
const char *type_signature(SourceType *type);
/* 0 unless it is a primitive type or void. */
Type type_as_primitive(SourceType *type);
SourceType *type_boxed(SourceType *type);
bool types_are_identical(SourceType *one, SourceType *other);
/* NULL, which counts as a miss, if the class is not to be had. */
ClassMirror *type_class(TypeSystem *types, SourceType *type);

/* ---- signature.c ---- */

typedef struct MethodType {
    TypeList variables; /* its own type parameters, as inference variables if that was asked for */
    TypeList parameters;
    SourceType *result;
} MethodType;

/* How a generic method's or class's own type parameters are to be taken. */
typedef struct Instantiation {
    bool infers;        /* as new inference variables, and otherwise as they are declared */
    TypeList arguments; /* as these, if there are as many */
} Instantiation;

SourceType *type_from_signature(const char *generic, const char *descriptor);
/* NULL if no type parameter of that name is in scope. */
SourceType *type_variable_named(TypeSystem *types, const char *name);
/* Of a variable of a method around the expression. */
SourceType *declared_type(TypeSystem *types, const MethodMirror *method,
                          const LocalVariable *variable);
/* With its own type parameters as arguments. Around the expression, this is the type of `this`. */
SourceType *type_of_this(TypeSystem *types, ClassMirror *class);
/* With a new inference variable for each type argument, as in `new C<>()`. */
SourceType *type_of_diamond(TypeSystem *types, ClassMirror *class);
/* With a new variable in place of each wildcard among its arguments (JLS 5.1.10). */
SourceType *type_captured(TypeSystem *types, SourceType *type);
TypeList direct_supertypes(TypeSystem *types, SourceType *type);
/* A member's type as seen through `owner`, a captured type of the class that declares it. */
SourceType *field_type(TypeSystem *types, SourceType *owner, const FieldMirror *field);
/* `descriptor` is the method's, less the parameters that the source does not declare. */
MethodType method_type(TypeSystem *types, SourceType *owner, const MethodMirror *method,
                       const char *descriptor, Instantiation instantiation);
/* The same for a method around the expression, with the type variables that are in scope. */
MethodType method_type_in_scope(TypeSystem *types, const MethodMirror *method);

/* ---- subtyping.c ---- */

/* Fails once an expression has taken too many, as with classes that extend each other. */
void types_count_step(TypeSystem *types);
/* The captured class types at and above a type, each class once: superclasses come first. */
TypeList all_supertypes(TypeSystem *types, SourceType *type);
/* The one among those whose class has this descriptor, or NULL. */
SourceType *supertype_named(TypeSystem *types, SourceType *type, const char *descriptor);
/* These two add bounds to inference variables, which types_undo takes back. A vague type passes. */
bool is_subtype(TypeSystem *types, SourceType *sub, SourceType *super);
bool is_same_type(TypeSystem *types, SourceType *one, SourceType *other);
/* Between erasures. */
bool is_subclass(TypeSystem *types, const char *descriptor, const char *super);
/* The least upper bound (JLS 4.10.4) and the greatest lower bound of reference types. */
SourceType *types_lub(TypeSystem *types, TypeList list);
SourceType *types_glb(TypeSystem *types, TypeList list);

/* ---- inference.c ---- */

/* False if the bound contradicts the variable's others. */
bool inference_add_bound(TypeSystem *types, SourceType *variable, BoundKind kind,
                         SourceType *bound);
/* Takes back the bounds that were added since the trail had this length. */
void types_undo(TypeSystem *types, size_t mark);
/* Gives every inference variable in the type a solution (JLS 18.4), and returns the type. */
SourceType *type_solve(TypeSystem *types, SourceType *type);
/* Whether each inference variable in it has a bound to be solved from, other than those above it.
 */
bool type_is_determined(SourceType *type);
/* Appends the inference variables in the type that have no solution yet. */
void type_list_unsolved(SourceType *type, TypeList *variables);
